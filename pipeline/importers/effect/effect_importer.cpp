#include <galley/pipeline/effect_importer.hpp>

#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>
#include <initializer_list>

namespace galley::pipeline {

namespace {

constexpr std::uint64_t max_file_size = 64U << 10U;
using Names = std::initializer_list<std::string_view>;

/// Turns a parsed file into content, with the line of whatever is wrong.
class EffectReader {
public:
    explicit EffectReader(const std::string& file) : file_(file) {}

    [[nodiscard]] EffectContent read(const toml::table& root) const {
        expect_keys(root, {"technique", "parameters"});
        EffectContent effect;
        for (const toml::node& node : tables(root, "technique", "[[technique]]")) {
            TechniqueContent technique = read_technique(*node.as_table());
            expect_new_name(node, effect.techniques, technique.name);
            effect.techniques.push_back(std::move(technique));
        }
        for (const auto& [name, value] : optional_table(root, "parameters")) {
            effect.parameters.emplace(name.str(), read_numbers(value));
        }
        return effect;
    }

private:
    [[nodiscard]] ContentIdentity place_of(const toml::node& node) const {
        return {file_, node.source().begin.line};
    }

    [[noreturn]] void fail(const toml::node& node, const std::string& cause) const {
        throw ContentError(place_of(node), cause);
    }

    template <class Value>
    [[nodiscard]] const auto& as(const toml::node& node, std::string_view expected) const {
        const auto* value = node.as<Value>();
        if (value == nullptr) fail(node, fmt::format("expected {}", expected));
        return *value;
    }

    [[nodiscard]] const std::string& text(const toml::node& node) const {
        return as<std::string>(node, "text in quotes").get();
    }

    [[nodiscard]] const toml::table& optional_table(const toml::table& parent,
                                                    std::string_view key) const {
        const toml::node* node = parent.get(key);
        return node != nullptr ? as<toml::table>(*node, fmt::format("`{}` to be a table", key))
                               : empty_;
    }

    [[nodiscard]] const toml::array& tables(const toml::table& parent, std::string_view key,
                                            std::string_view header) const {
        const toml::node* node = parent.get(key);
        if (node == nullptr || !node->is_array_of_tables()) {
            fail(node != nullptr ? *node : parent, fmt::format("expected at least one {}", header));
        }
        return *node->as_array();
    }

    void expect_keys(const toml::table& table, Names known) const {
        for (const auto& [key, value] : table) {
            if (std::ranges::contains(known, key.str())) continue;
            fail(value,
                 fmt::format("unknown key `{}`{}", key.str(), suggest_nearest(key.str(), known)));
        }
    }

    void expect_new_name(const toml::node& node, const auto& earlier,
                         const std::string& name) const {
        if (std::ranges::any_of(earlier, [&](const auto& other) { return other.name == name; })) {
            fail(node, fmt::format("the name `{}` is used twice", name));
        }
    }

    template <class Enum>
    void read_choice(const toml::table& table, std::string_view key, Enum& field,
                     Names names) const {
        const toml::node* node = table.get(key);
        if (node == nullptr) return;
        try {
            field = static_cast<Enum>(parse_choice({node->value_or(std::string())}, names));
        } catch (const SettingError& error) {
            fail(*node, fmt::format("`{}`: {}", key, error.what()));
        }
    }

    [[nodiscard]] double read_number(const toml::node& node) const {
        if (node.is_boolean()) return node.value_or(false) ? 1 : 0;
        const std::optional<double> number = node.value<double>();
        if (!number) fail(node, "expected a number, `true`, `false` or a list of numbers");
        return *number;
    }

    [[nodiscard]] std::vector<double> read_numbers(const toml::node& node) const {
        if (!node.is_array()) return {read_number(node)};
        std::vector<double> numbers;
        numbers.reserve(node.as_array()->size());
        for (const toml::node& item : *node.as_array()) numbers.push_back(read_number(item));
        return numbers;
    }

    [[nodiscard]] std::string read_replacement(const toml::node& node) const {
        if (node.is_floating_point()) return fmt::format("{:#}", read_number(node));
        if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
        if (node.is_boolean()) return node.value_or(false) ? "1" : "0";
        return text(node);
    }

    [[nodiscard]] Defines read_defines(const toml::table& table) const {
        const auto is_word = [](char c) {
            return c == '_' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') ||
                   (c >= 'a' && c <= 'z');
        };
        Defines defines;
        for (const auto& [key, value] : table) {
            if (key.empty() || key.str().front() <= '9' ||
                !std::ranges::all_of(key.str(), is_word)) {
                fail(value, fmt::format("`{}` cannot be the name of a macro", key.str()));
            }
            std::string replacement = read_replacement(value);
            if (replacement.find_first_of("\r\n\\") != std::string::npos) {
                fail(value, "a define must be one line, with no backslash");
            }
            defines.emplace(key.str(), std::move(replacement));
        }
        return defines;
    }

    [[nodiscard]] ShaderContent read_shader(const toml::node& node,
                                            format::ShaderStage stage) const {
        const toml::table& details = node.is_table() ? *node.as_table() : empty_;
        expect_keys(details, {"file", "entry", "language"});
        const toml::node* path = node.is_table() ? details.get("file") : &node;
        if (path == nullptr) fail(node, "a shader's table needs a `file`");

        ShaderContent shader{
            .stage = stage, .file = {text(*path), file_}, .identity = place_of(node)};
        const std::string lower = ascii_lower(shader.file.written);
        if (lower.ends_with(".hlsl") || lower.ends_with(".fx"))
            shader.language = ShaderLanguage::hlsl;
        read_choice(details, "language", shader.language, {"glsl", "hlsl"});
        if (const toml::node* entry = details.get("entry")) shader.entry = text(*entry);
        return shader;
    }

    [[nodiscard]] std::vector<ShaderContent> read_shaders(const toml::table& pass) const {
        using enum format::ShaderStage;
        const toml::node* vertex_node = pass.get("vertex");
        const toml::node* fragment_node = pass.get("fragment");
        const toml::node* compute_node = pass.get("compute");
        const bool draws = compute_node == nullptr;
        if (draws != (vertex_node != nullptr) || draws != (fragment_node != nullptr)) {
            fail(pass, "a pass needs `vertex` and `fragment`, or else `compute` alone");
        }
        if (!draws) return {read_shader(*compute_node, compute)};
        return {read_shader(*vertex_node, vertex), read_shader(*fragment_node, fragment)};
    }

    [[nodiscard]] format::RenderState read_state(const toml::table& pass) const {
        format::RenderState state;
        read_choice(pass, "blend", state.blend,
                    {"opaque", "alpha", "premultiplied", "additive", "multiply"});
        read_choice(pass, "depth", state.depth_test,
                    {"never", "less", "equal", "less_equal", "greater", "not_equal",
                     "greater_equal", "always"});
        read_choice(pass, "cull", state.cull, {"none", "back", "front"});
        if (const toml::node* write = pass.get("depth_write")) {
            state.depth_write = as<bool>(*write, "`true` or `false`").get();
        }
        return state;
    }

    [[nodiscard]] PassContent read_pass(const toml::table& table) const {
        expect_keys(table, {"name", "vertex", "fragment", "compute", "blend", "depth",
                            "depth_write", "cull", "defines", "permutations", "optional_inputs"});
        PassContent pass{.shaders = read_shaders(table),
                         .state = read_state(table),
                         .defines = read_defines(optional_table(table, "defines")),
                         .identity = place_of(table)};
        if (const toml::node* name = table.get("name")) pass.name = text(*name);
        for (const auto& [name, defines] : optional_table(table, "permutations")) {
            if (name.empty()) fail(defines, "a permutation needs a name");
            pass.permutations.push_back(
                {std::string(name.str()),
                 read_defines(as<toml::table>(defines, "a table of defines"))});
        }
        if (const toml::node* inputs = table.get("optional_inputs")) {
            for (const toml::node& input : as<toml::array>(*inputs, "a list of names")) {
                pass.optional_inputs.push_back(text(input));
            }
        }
        return pass;
    }

    [[nodiscard]] TechniqueContent read_technique(const toml::table& table) const {
        expect_keys(table, {"name", "pass"});
        const toml::node* name = table.get("name");
        if (name == nullptr || text(*name).empty()) fail(table, "a technique needs a `name`");
        TechniqueContent technique{text(*name)};
        for (const toml::node& node : tables(table, "pass", "[[technique.pass]]")) {
            PassContent pass = read_pass(*node.as_table());
            if (!pass.name.empty()) expect_new_name(node, technique.passes, pass.name);
            technique.passes.push_back(std::move(pass));
        }
        return technique;
    }

    const std::string& file_;
    toml::table empty_;
};

}  // namespace

EffectContent EffectImporter::import(const SourceFile& file, const Settings& /*none*/,
                                     BuildContext& /*unused*/) {
    if (file.size() > max_file_size) {
        throw ContentError({file.name()},
                           fmt::format("an effect file may have up to {} bytes", max_file_size));
    }
    const Bytes bytes = file.read_all();
    try {
        return EffectReader(file.name()).read(toml::parse(as_text(bytes)));
    } catch (const toml::parse_error& error) {
        throw ContentError({file.name(), error.source().begin.line},
                           std::string(error.description()));
    }
}

}  // namespace galley::pipeline
