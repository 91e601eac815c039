#include <galley/asset.hpp>

#include "context_state.hpp"
#include "slot.hpp"

namespace galley {

std::string_view Asset::name() const noexcept { return storage_->slot.name; }

std::span<const format::Reference> Asset::references() const noexcept {
    return storage_->references;
}

DeviceContext& Asset::context() const noexcept { return storage_->slot.context.owner; }

Result<> Asset::verify_resources() const noexcept { return storage_->verify_resources(); }

Result<> Asset::decode(std::span<const CheckedBlock> blocks, std::span<std::byte> out,
                       std::uint64_t offset) const noexcept {
    return storage_->decode(blocks, out, offset);
}

Result<> Asset::check(std::span<const CheckedBlock> blocks) const noexcept {
    return storage_->check(blocks);
}

}  // namespace galley
