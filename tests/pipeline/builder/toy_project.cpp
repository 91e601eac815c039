#include "toy_project.hpp"

#include "builder/files.hpp"

#include <galley/pipeline/cooked_writer.hpp>
#include <galley/pipeline/report.hpp>
#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <sstream>

namespace galley::test {

using namespace pipeline;

namespace {

struct Text {
    std::string text;
};

void meet_another() {
    static std::mutex mutex;
    static std::condition_variable arrived;
    static int arrivals = 0;
    std::unique_lock lock(mutex);
    const int pair_is_complete = (++arrivals + 1) / 2 * 2;
    arrived.notify_all();
    if (!arrived.wait_for(lock, std::chrono::seconds(60),
                          [&] { return arrivals >= pair_is_complete; })) {
        throw ContentError("no other asset was cooked meanwhile");
    }
}

std::string run_line(const std::string& line, BuildContext& context) {
    std::string verb;
    std::string object;
    std::string usage;
    std::istringstream(line) >> verb >> object >> usage;
    if (verb == "warn") context.warn({}, object);
    if (verb == "fail") throw ContentError({.line = 7, .object = "part"}, object);
    if (verb == "throw") throw std::out_of_range(object);
    if (verb == "meet") meet_another();
    if (verb == "embed") {
        const builder::ByteSpan bytes = builder::bytes_of(object);
        return context.request({"x.pic", std::make_shared<Bytes>(bytes.begin(), bytes.end())});
    }
    if (verb != "read" && verb != "ask" && verb != "use" && verb != "load") return line;

    const std::optional<std::string> file = context.locate({object}, Search::namesakes);
    if (!file) return "nothing";
    if (verb == "read") return std::string(as_text(context.open(*file).read_all()));
    if (verb == "ask") return context.ask("initial", *file);
    if (verb == "load") return context.build_and_load<Text>({*file}).text;
    AssetRequest request{*file};
    if (!usage.empty()) request.overrides.push_back({"usage", {usage}, usage});
    return context.request(request);
}

struct ToyImporter {
    static constexpr std::string_view name = "toy";
    static constexpr std::string_view help = "A script";
    static inline std::uint32_t version = 0;
    static constexpr std::array<std::string_view, 1> extensions{".toy"};
    static constexpr std::string_view default_processor = "toy";
    using Settings = NoSettings;

    static Text import(const SourceFile& file, const Settings& /*none*/, BuildContext& context) {
        std::istringstream lines{std::string(as_text(file.read_all()))};
        Text result;
        for (std::string line; std::getline(lines, line);) result.text += run_line(line, context);
        return result;
    }
};

struct PicImporter : ToyImporter {
    static constexpr std::string_view name = "pic";
    static constexpr std::uint32_t version = 1;
    static constexpr std::array<std::string_view, 1> extensions{".pic"};
    static constexpr std::string_view default_processor = "pic";
};

struct ToyProcessor {
    static constexpr std::string_view name = "toy";
    static constexpr std::string_view help = "Adds the size";
    static inline std::uint32_t version = 0;
    using Input = Text;
    struct Settings {
        int size = 1;
        void declare(SettingList& list) { list.integer("size", size, "", {1, 9}); }
    };

    static Text process(Text input, const Settings& settings, BuildContext& /*unused*/) {
        if (settings.size != 1) input.text += fmt::format(" x{}", settings.size);
        return input;
    }
};

struct PicProcessor {
    static constexpr std::string_view name = "pic";
    static constexpr std::string_view help = "Adds the usage and the quality";
    static constexpr std::uint32_t version = 1;
    using Input = Text;
    struct Settings {
        std::string usage = "color";
        int quality = 1;
        void declare(SettingList& list) {
            list.text("usage", usage, "");
            list.integer("quality", quality, "", {1, 9});
        }
    };

    static Text process(Text input, const Settings& settings, BuildContext& /*unused*/) {
        input.text += fmt::format(" {} {}", settings.usage, settings.quality);
        return input;
    }
};

struct TextWriter {
    static constexpr format::Kind kind = format::make_tag("TEXT");
    static constexpr std::uint32_t version = 1;
    using Content = Text;

    static void write(const Text& content, CookedWriter& file) {
        file.add_section(kind, "<<" + content.text + ">>");
    }
};

std::string initial_of(const SourceFile& file) {
    return std::string(as_text(file.read_all()).substr(0, 1));
}

}  // namespace

ToyProject::ToyProject() : options{.root = home / "src", .out = home / "out"} {
    std::filesystem::create_directory(options.root);
    options.on_diagnostic = [this](const Diagnostic& said) { diagnostics += to_text(said) + '\n'; };
}

Registry ToyProject::registry() const {
    ToyImporter::version = versions.importer;
    ToyProcessor::version = versions.processor;
    Registry registry;
    registry.add_importer<ToyImporter>();
    registry.add_importer<PicImporter>();
    registry.add_processor<ToyProcessor>();
    registry.add_processor<PicProcessor>();
    registry.add_writer<TextWriter>();
    registry.add_question({"initial", versions.question, initial_of});
    registry.add_library({"library", versions.library});
    return registry;
}

void ToyProject::write(std::string_view name, std::string_view text) const {
    home.write(fmt::format("src/{}", name), text);
}

Names ToyProject::build() {
    diagnostics.clear();
    result = pipeline::build(registry(), options);
    return having(AssetStatus::cooked);
}

Names ToyProject::having(AssetStatus status) const {
    Names names;
    for (const AssetResult& asset : result.assets) {
        if (asset.status == status) names.insert(asset.name);
    }
    return names;
}

std::filesystem::path ToyProject::output(std::string_view name) const {
    return fmt::format("{}/{}.gly", options.out, name);
}

std::string ToyProject::content(std::string_view name) const {
    const std::string file = read_file(output(name));
    const std::size_t start = file.find("<<", format::header_size) + 2;
    return file.substr(start, file.rfind(">>") - start);
}

Names ToyProject::outputs() const {
    Names names;
    for (const std::filesystem::path& file :
         std::filesystem::recursive_directory_iterator(options.out)) {
        if (file.extension() != ".gly") continue;
        names.insert(file.lexically_relative(options.out).replace_extension());
    }
    return names;
}

}  // namespace galley::test
