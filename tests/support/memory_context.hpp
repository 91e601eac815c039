#pragma once

#include <galley/pipeline/build_context.hpp>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace galley::test {

/// A build context over files in memory, to test one importer or processor alone. It finds a path
/// only as written, from the top, and builds no other asset.
class MemoryContext : public pipeline::BuildContext {
public:
    std::map<std::string, pipeline::SettingValue, std::less<>> setting_values;
    std::map<std::string, std::string, std::less<>> answers_by_file;
    pipeline::Target chosen_target = pipeline::Target::desktop;
    std::vector<std::string> warnings;
    std::vector<pipeline::AssetRequest> requests;

    const pipeline::SourceFile& add_file(const std::string& name, std::string_view bytes);

    template <class Importer>
    auto import(const std::string& name, std::string_view bytes) {
        return Importer::import(add_file(name, bytes), settings<typename Importer::Settings>(),
                                *this);
    }

    pipeline::Target target() override { return chosen_target; }
    std::optional<std::string> locate(const pipeline::FileReference& reference,
                                      pipeline::Search search) override;
    const pipeline::SourceFile& open(std::string_view name) override;
    std::string ask(std::string_view question, std::string_view file) override;
    /// Returns the source's name, with `@label` for each override.
    std::string request(const pipeline::AssetRequest& asset) override;
    void warn(const pipeline::ContentIdentity& where, std::string_view message) override;

protected:
    const pipeline::SettingValue* setting(std::string_view key) override;
    std::any build_content(const pipeline::AssetRequest& asset) override;
    std::any import_content(std::string_view name) override;
    void depend_on_processor(std::string_view /*name*/) override {}

private:
    std::mutex mutex_;
    std::map<std::string, std::unique_ptr<pipeline::SourceFile>, std::less<>> files_;
};

}  // namespace galley::test
