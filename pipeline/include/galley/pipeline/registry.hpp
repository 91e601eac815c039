#pragma once

#include <galley/format/container.hpp>
#include <galley/pipeline/build_context.hpp>
#include <galley/pipeline/settings.hpp>
#include <galley/pipeline/source_file.hpp>

#include <any>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <typeindex>
#include <utility>
#include <vector>

namespace galley::pipeline {

class CookedWriter;

/// What importers and processors have in common.
struct Component {
    std::string_view name;
    std::string_view help;
    /// Raised whenever the same input would give other output.
    std::uint32_t version = 0;
    /// Shows the declarations of a default settings struct to `visit`.
    void (*with_settings)(const std::function<void(const SettingList&)>& visit) = nullptr;
};

struct ImporterEntry : Component {
    /// In lower case, with the dot.
    std::span<const std::string_view> extensions;
    std::string_view default_processor;
    std::type_index output;
    std::any (*import)(const SourceFile&, BuildContext&) = nullptr;
};

struct ProcessorEntry : Component {
    std::type_index input;
    std::type_index output;
    std::any (*process)(std::any&&, BuildContext&) = nullptr;
};

struct WriterEntry {
    std::type_index content;
    format::Kind kind{};
    std::uint32_t version = 0;
    void (*write)(const std::any&, CookedWriter&) = nullptr;
};

struct QuestionEntry {
    std::string_view name;
    std::uint32_t version = 0;
    std::string (*answer)(const SourceFile&) = nullptr;
};

struct LibraryVersion {
    std::string name;
    std::string version;
};

/// All that a build can do. Among entries for one name, extension or type, the last added wins.
class Registry {
public:
    /// `Importer` has the constants `name`, `help`, `version`, `extensions` (an array) and
    /// `default_processor`, a type `Settings`, and
    /// `static Content import(const SourceFile&, const Settings&, BuildContext&)`.
    template <class Importer>
    void add_importer() {
        using Settings = typename Importer::Settings;
        using Output = std::invoke_result_t<decltype(&Importer::import), const SourceFile&,
                                            const Settings&, BuildContext&>;
        importers_.push_back(
            {component<Importer>(), Importer::extensions, Importer::default_processor,
             typeid(Output), [](const SourceFile& file, BuildContext& context) -> std::any {
                 return Importer::import(file, context.settings<Settings>(), context);
             }});
    }

    /// `Processor` has the constants `name`, `help` and `version`, the types `Input` and
    /// `Settings`, and `static Content process(Input, const Settings&, BuildContext&)`.
    template <class Processor>
    void add_processor() {
        using Input = typename Processor::Input;
        using Output = std::invoke_result_t<decltype(&Processor::process), Input,
                                            const typename Processor::Settings&, BuildContext&>;
        processors_.push_back({component<Processor>(), typeid(Input), typeid(Output),
                               [](std::any&& input, BuildContext& context) -> std::any {
                                   return context.process<Processor>(
                                       std::any_cast<Input>(std::move(input)));
                               }});
    }

    /// `Writer` has the constants `kind` and `version`, a type `Content`, and
    /// `static void write(const Content&, CookedWriter&)`.
    template <class Writer>
    void add_writer() {
        using Content = typename Writer::Content;
        writers_.push_back({typeid(Content), Writer::kind, Writer::version,
                            [](const std::any& content, CookedWriter& file) {
                                Writer::write(std::any_cast<const Content&>(content), file);
                            }});
    }

    /// For `BuildContext::ask`.
    void add_question(QuestionEntry question) { questions_.push_back(question); }

    /// Names a library whose version can change cooked bytes, and so is part of every asset's key.
    void add_library(LibraryVersion library) { libraries_.push_back(std::move(library)); }

    [[nodiscard]] std::span<const ImporterEntry> importers() const { return importers_; }
    [[nodiscard]] std::span<const ProcessorEntry> processors() const { return processors_; }
    [[nodiscard]] std::span<const WriterEntry> writers() const { return writers_; }
    [[nodiscard]] std::span<const QuestionEntry> questions() const { return questions_; }
    [[nodiscard]] std::span<const LibraryVersion> libraries() const { return libraries_; }

private:
    template <class Type>
    static Component component() {
        return {Type::name, Type::help, Type::version,
                [](const std::function<void(const SettingList&)>& visit) {
                    typename Type::Settings defaults;
                    SettingList list;
                    defaults.declare(list);
                    visit(list);
                }};
    }

    std::vector<ImporterEntry> importers_;
    std::vector<ProcessorEntry> processors_;
    std::vector<WriterEntry> writers_;
    std::vector<QuestionEntry> questions_;
    std::vector<LibraryVersion> libraries_;
};

/// galley's own importers, processors and writers.
Registry stock_registry();

}  // namespace galley::pipeline
