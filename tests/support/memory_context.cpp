#include "support/memory_context.hpp"

#include "support/saved_inputs.hpp"

#include <algorithm>
#include <stdexcept>

namespace galley::test {

using namespace pipeline;

namespace {

class MemoryFile final : public SourceFile {
public:
    MemoryFile(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

    [[nodiscard]] const std::string& name() const noexcept override { return name_; }
    [[nodiscard]] std::uint64_t size() const noexcept override { return bytes_.size(); }
    void read(std::uint64_t offset, std::span<std::byte> window) const override {
        if (offset > size() || window.size() > size() - offset) {
            throw ContentError({.file = name_}, "the file ends early");
        }
        std::ranges::copy(std::as_bytes(std::span(bytes_)).subspan(offset, window.size()),
                          window.begin());
    }

private:
    std::string name_;
    std::string bytes_;
};

}  // namespace

const SourceFile& MemoryContext::add_file(const std::string& name, std::string_view bytes) {
    save_input(name, bytes);
    return *(files_[name] = std::make_unique<MemoryFile>(name, bytes));
}

std::optional<std::string> MemoryContext::locate(const FileReference& reference,
                                                 Search /*search*/) {
    return files_.contains(reference.written) ? std::optional(reference.written) : std::nullopt;
}

const SourceFile& MemoryContext::open(std::string_view name) {
    return *files_.at(std::string(name));
}

std::string MemoryContext::ask(std::string_view /*question*/, std::string_view file) {
    const auto found = answers_by_file.find(file);
    return found != answers_by_file.end() ? found->second : "";
}

std::string MemoryContext::request(const AssetRequest& asset) {
    const std::scoped_lock lock(mutex_);
    requests.push_back(asset);
    std::string name = asset.source;
    for (const SettingOverride& change : asset.overrides) name += "@" + change.label;
    return name;
}

void MemoryContext::warn(const ContentIdentity& /*where*/, std::string_view message) {
    const std::scoped_lock lock(mutex_);
    warnings.emplace_back(message);
}

const SettingValue* MemoryContext::setting(std::string_view key) {
    const auto found = setting_values.find(key);
    return found != setting_values.end() ? &found->second : nullptr;
}

std::any MemoryContext::build_content(const AssetRequest& asset) {
    return import_content(asset.source);
}

std::any MemoryContext::import_content(std::string_view name) {
    throw std::logic_error("a MemoryContext cannot build " + std::string(name));
}

}  // namespace galley::test
