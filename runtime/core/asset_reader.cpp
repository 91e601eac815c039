#include <galley/asset_reader.hpp>

#include <galley/content_manager.hpp>

#include "context_state.hpp"
#include "errors.hpp"
#include "slot.hpp"

namespace galley {

Result<std::span<const std::byte>> AssetReader::decode(const CheckedBlock& block) noexcept {
    const std::uint64_t size = block.block.size();
    std::byte* first = arena().allocate(size, Memory::alignment);
    if (!first) return out_of_memory;
    const std::span bytes(first, static_cast<std::size_t>(size));
    if (auto done = storage_.decode({&block, 1}, bytes, 0); !done) return done.error();
    return bytes;
}

void AssetReader::release_file() noexcept { storage_.release_file(); }

void AssetReader::add_resource(GraphicsResource& resource) noexcept {
    storage_.add_resource(resource);
}

void AssetReader::count_memory(std::size_t size) noexcept {
    storage_.account(static_cast<std::int64_t>(size), 0);
}

Arena& AssetReader::arena() noexcept { return storage_.arena; }

const LoadOptions& AssetReader::options() const noexcept { return storage_.slot.options; }

void AssetReader::adopt(Asset& asset, void* object) noexcept {
    storage_.adopt(asset);
    storage_.object = object;
}

Result<detail::SlotHead*> AssetReader::load_slot(std::uint32_t index,
                                                 const detail::AssetType& type) noexcept {
    const auto references = storage_.references;
    if (index >= references.size() || references[index].kind != type.kind) {
        return detail::corrupt("a reference is missing or of the wrong kind");
    }
    if (!options().load_references) return nullptr;

    const auto slot = content_.load_slot(references[index].name, type, options(), chain_);
    if (!slot) return slot.error();
    return *slot;
}

}  // namespace galley
