#pragma once

#include <galley/pipeline/array.hpp>
#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/file_reference.hpp>
#include <galley/pipeline/settings.hpp>
#include <galley/pipeline/source_file.hpp>

#include <any>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace galley::pipeline {

enum class Target : std::uint8_t { desktop, mobile };

/// Where to look when a path leads nowhere as written. Backslashes and letter case are always
/// forgiven.
enum class Search : std::uint8_t {
    nowhere_else,
    /// The same path under the root and under each of `search_paths`, as for an include.
    roots,
    /// The nearest file of that name, as for a texture.
    namesakes,
};

/// A setting that one asset needs another to be cooked with.
struct SettingOverride {
    std::string key;
    SettingValue value;
    /// Stands for the value in a derived asset's name: `normal` in `n.png@normal`.
    std::string label;
};

struct AssetRequest {
    /// A file as `locate` names it. For embedded bytes, a name whose extension picks the importer.
    std::string source;
    std::shared_ptr<const Bytes> embedded;
    std::vector<SettingOverride> overrides;
};

/// An importer's or processor's only way to the world. The build records each call and its answer,
/// and cooks the asset again when an answer changes. Safe to call from any thread.
class BuildContext {
public:
    BuildContext() = default;
    BuildContext(const BuildContext&) = delete;
    BuildContext& operator=(const BuildContext&) = delete;
    virtual ~BuildContext() = default;

    [[nodiscard]] virtual Target target() = 0;

    /// The name of the file that `reference` means, if there is one inside the roots. Warns when
    /// the path needed correcting. Throws ContentError if files that differ tie.
    [[nodiscard]] virtual std::optional<std::string> locate(const FileReference& reference,
                                                            Search search) = 0;

    /// Opens a file that `locate` named, for as long as the asset is being cooked.
    [[nodiscard]] virtual const SourceFile& open(std::string_view name) = 0;

    /// Puts a registered question about a file. The asset depends on the answer, not on the file.
    [[nodiscard]] virtual std::string ask(std::string_view question, std::string_view file) = 0;

    /// Has another asset built, without waiting for it or depending on it. Returns its asset
    /// name, which is a derived one if an override differs from the source's own settings.
    [[nodiscard]] virtual std::string request(const AssetRequest& asset) = 0;

    /// Imports and processes another asset now, and depends on all that this takes. It is not
    /// written. Throws ContentError if it fails, or if its processor makes no `Content`.
    template <class Content>
    [[nodiscard]] Content build_and_load(const AssetRequest& asset) {
        return content_as<Content>(build_content(asset), asset.source);
    }

    /// Runs the importer of a file that `locate` named.
    template <class Content>
    [[nodiscard]] Content import_file(std::string_view name) {
        return content_as<Content>(import_content(name), name);
    }

    /// This asset's settings, over the defaults of `Settings`.
    template <class Settings>
    [[nodiscard]] Settings settings() {
        Settings result;
        SettingList list;
        result.declare(list);
        for (const Setting& declared : list.settings()) {
            if (const SettingValue* value = setting(declared.key)) declared.assign(*value);
        }
        return result;
    }

    /// Chains to a registered processor, and depends on its version.
    template <class Processor>
    [[nodiscard]] auto process(typename Processor::Input input,
                               const typename Processor::Settings& chosen) {
        depend_on_processor(Processor::name);
        return Processor::process(std::move(input), chosen, *this);
    }
    template <class Processor>
    [[nodiscard]] auto process(typename Processor::Input input) {
        return process<Processor>(std::move(input), settings<typename Processor::Settings>());
    }

    virtual void warn(const ContentIdentity& where, std::string_view message) = 0;

protected:
    /// Null if nothing sets `key` for this asset.
    [[nodiscard]] virtual const SettingValue* setting(std::string_view key) = 0;
    [[nodiscard]] virtual std::any build_content(const AssetRequest& asset) = 0;
    [[nodiscard]] virtual std::any import_content(std::string_view name) = 0;
    virtual void depend_on_processor(std::string_view name) = 0;

private:
    template <class Content>
    static Content content_as(std::any content, std::string_view source) {
        if (auto* wanted = std::any_cast<Content>(&content)) return std::move(*wanted);
        throw ContentError("`" + std::string(source) + "` is another kind of content than needed");
    }
};

}  // namespace galley::pipeline
