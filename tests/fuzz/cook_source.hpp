// Takes a source file through its importer, its processor and its writer, and plays the result.
// The only refusal that the pipeline may make is a ContentError.
#pragma once

#include "support/memory_context.hpp"

#include <galley/pipeline/scene_content.hpp>

#include <cstddef>
#include <string_view>

namespace galley::fuzz {

/// Every path that a source names leads to `companion`.
class CompanionContext final : public test::MemoryContext {
public:
    explicit CompanionContext(std::string_view companion = {}) { add_file("companion", companion); }

    std::optional<std::string> locate(const pipeline::FileReference& /*reference*/,
                                      pipeline::Search /*search*/) override {
        return "companion";
    }
};

/// A whole .gly. Each of eight `variant`s has other settings.
pipeline::Bytes cook_model(pipeline::SceneContent scene, std::size_t variant);

void play_scene(pipeline::SceneContent scene, std::size_t variant);

template <class Importer>
void fuzz_model(std::string_view file, std::string_view companion, std::size_t variant) {
    CompanionContext context(companion);
    try {
        play_scene(context.import<Importer>("model", file), variant);
    } catch (const pipeline::ContentError&) {
        return;
    }
}

/// Takes any kind of image file. One that does not begin with `signature` is passed over.
void fuzz_image(std::string_view file, std::string_view signature = {});

}  // namespace galley::fuzz
