// `galley settings`, from the declarations that parse them.
#include "commands.hpp"

#include "builder/catalog.hpp"

#include <fmt/core.h>

namespace galley::cli {

namespace {

using namespace pipeline;
namespace key = builder::key;

void print_setting(std::string_view name, std::string_view type, std::string_view initial,
                   std::string_view help) {
    fmt::print("  {} ({}; default: {})\n      {}\n", name, type, initial, help);
}

std::string default_of(const Setting& setting) {
    if (!setting.default_value) return "none";
    // Settings are floats, whose doubles have a tail of digits that nobody wrote.
    const auto* number = std::get_if<double>(&setting.default_value->value);
    return number != nullptr ? fmt::format("{}", static_cast<float>(*number))
                             : setting.default_value->to_toml();
}

void print_heading(std::string_view role, const Component& component) {
    fmt::print("\n{} \"{}\", version {}: {}\n", role, component.name, component.version,
               component.help);
}

void print_settings(const Component& component) {
    component.with_settings([](const SettingList& list) {
        for (const Setting& setting : list.settings()) {
            print_setting(setting.key, setting.type, default_of(setting), setting.help);
        }
    });
}

}  // namespace

int run_settings(const Registry& registry, const Arguments& /*arguments*/) {
    const builder::Catalog catalog(registry);
    fmt::print("any asset\n");
    print_setting(key::importer, "text", "by extension", "One of the importers below");
    print_setting(key::processor, "text", "the importer's", "One of the processors below");
    print_setting(key::skip, "true | false", "false", "Cook it only if another asset needs it");

    for (const ImporterEntry& importer : registry.importers()) {
        if (catalog.importer(importer.name) != &importer) continue;
        print_heading("importer", importer);
        std::string extensions;
        for (const std::string_view extension : importer.extensions) {
            if (catalog.importer_for(extension, {}) == &importer) {
                extensions += fmt::format(" {}", extension);
            }
        }
        fmt::print("  reads{} for the processor \"{}\"\n",
                   extensions.empty() ? " what a rule gives it" : extensions,
                   importer.default_processor);
        print_settings(importer);
    }
    for (const ProcessorEntry& processor : registry.processors()) {
        if (catalog.processor(processor.name) != &processor) continue;
        print_heading("processor", processor);
        print_settings(processor);
    }
    return 0;
}

}  // namespace galley::cli
