#include "builder/project.hpp"

#include "builder/archive.hpp"
#include "builder/lfs_pointer.hpp"
#include "builder/paths.hpp"

#include <fmt/core.h>

#include <array>

namespace galley::pipeline::builder {

namespace {

Digest libraries_digest(const Registry& registry) {
    Encoder encoder;
    encoder(std::string_view(GALLEY_VERSION), format::version);
    for (const LibraryVersion& library : registry.libraries())
        encoder(library.name, library.version);
    return hash_bytes(bytes_of(encoder.bytes));
}

std::string_view name_of(const Component* component) {
    return component != nullptr ? component->name : "nothing";
}

std::string writers_of(const Registry& registry, std::string_view kind) {
    std::string versions;
    for (const WriterEntry& writer : registry.writers()) {
        if (encode(writer.kind) == kind) versions += encode(writer.version);
    }
    return versions;
}

}  // namespace

Digest tools_digest(const Registry& registry) {
    Encoder encoder;
    encoder(libraries_digest(registry));
    for (const ImporterEntry& entry : registry.importers()) {
        encoder(entry.name, entry.version, entry.default_processor);
        for (const std::string_view extension : entry.extensions) encoder(extension);
    }
    for (const ProcessorEntry& entry : registry.processors()) encoder(entry.name, entry.version);
    for (const WriterEntry& entry : registry.writers()) encoder(entry.kind, entry.version);
    for (const QuestionEntry& entry : registry.questions()) encoder(entry.name, entry.version);
    return hash_bytes(bytes_of(encoder.bytes));
}

Project::Project(const Registry& registry, const BuildOptions& options, const SettingsFile& file,
                 Hashing hashing, KnownDigests known)
    : catalog_(registry),
      settings_(catalog_, file, options.settings, options.target),
      tree_(options.root, settings_.search_paths(), options.out, options.follow_links),
      target_(options.target),
      hashing_(hashing),
      known_(std::move(known)),
      libraries_(encode(libraries_digest(registry))) {}

SourceNode& Project::file(std::string_view name) {
    SourceNode* node = tree_.find(name);
    if (node != nullptr && node->kind == SourceNode::Kind::file) return *node;
    const ContentIdentity where{.file = std::string(name)};
    if (node == nullptr) throw ContentError(where, "there is no such file");
    if (node->kind == SourceNode::Kind::outside_file) {
        throw ContentError(where,
                           "this link leads outside the root, where galley reads nothing; add its "
                           "target's folder to `search_paths`");
    }
    throw ContentError(where,
                       node->is_link ? "this link leads to no file" : "this is not a regular file");
}

std::optional<Digest> Project::digest_of(SourceNode& file) {
    Sighting seen = file.sight();
    if (!seen.digest) seen.digest = known_.find(file.name, seen.stamp);
    try {
        if (!seen.digest) seen = DiskReader(file.name, file.path, Hashing::as_read).finish();
    } catch (const ContentError&) {
        return std::nullopt;
    }
    file.note(seen);
    return seen.digest;
}

Lookup Project::locate(const std::string& written, const LookupDetail& detail) {
    return look_up(tree_, {written, detail.from, detail.syntax}, detail.search, detail.source,
                   [this](SourceNode& file) { return digest_of(file); });
}

Reply Project::ask(std::string_view question, std::string_view name) {
    std::unique_lock lock(mutex_);
    AskedOnce& once = replies_[{std::string(question), std::string(name)}];
    lock.unlock();
    std::call_once(once.asked, [&] {
        try {
            const QuestionEntry* entry = catalog_.question(question);
            if (entry == nullptr) {
                throw ContentError(fmt::format("no question `{}` is registered", question));
            }
            SourceNode& node = file(name);
            const DiskReader reader(node.name, node.path, Hashing::off);
            node.note(reader.opened());
            refuse_lfs_pointer(reader);
            once.reply.text = entry->answer(reader);
        } catch (const std::exception& error) {
            once.reply = {true, error.what()};
        }
    });
    return once.reply;
}

std::string Project::describe(const Component* component, const Recipe& recipe) const {
    if (component == nullptr) return "nothing";
    std::string text = fmt::format("version {}", component->version);
    for (const auto& [key, value] : recipe.values) {
        if (catalog_.declares(component, key) && !catalog_.is_default(key, value)) {
            text += fmt::format(", {} = {}", key, value.to_toml());
        }
    }
    return text;
}

std::string Project::settings_answer(const Observation& query, const Recipe& recipe) const {
    if (query.probe == Probe::importer) return describe(catalog_.importer(query.subject), recipe);
    if (query.probe == Probe::processor) return describe(catalog_.processor(query.subject), recipe);
    if (query.probe == Probe::route) {
        const Route route = catalog_.route(recipe.source, recipe.values);
        return fmt::format("{} and {}", name_of(route.importer), name_of(route.processor));
    }
    const auto found = recipe.values.find(query.subject);
    return found != recipe.values.end() ? found->second.to_toml() : "unset";
}

std::string Project::digest_answer(std::string_view name) {
    SourceNode* node = tree_.find(name);
    if (node == nullptr || node->kind != SourceNode::Kind::file) return "";
    const std::optional<Digest> digest = digest_of(*node);
    return digest ? encode(*digest) : "";
}

Observation Project::observe(Observation query, const Recipe& recipe) {
    switch (query.probe) {
        case Probe::target:
            query.answer = target_ == Target::desktop ? "desktop" : "mobile";
            return query;
        case Probe::libraries: query.answer = libraries_; return query;
        case Probe::route:
        case Probe::importer:
        case Probe::processor:
        case Probe::setting:
            query.answer =
                query.detail.empty()
                    ? settings_answer(query, recipe)
                    : settings_answer(query, recipe_for(Decoder(query.detail).next<Request>()));
            return query;
        case Probe::writer:
            query.answer = writers_of(catalog_.registry(), query.subject);
            return query;
        case Probe::lookup:
            query.answer =
                encode(locate(query.subject, Decoder(query.detail).next<LookupDetail>()));
            return query;
        case Probe::file: query.answer = digest_answer(query.subject); return query;
        case Probe::question: {
            const QuestionEntry* entry = catalog_.question(query.detail);
            std::string basis = encode(entry != nullptr, entry != nullptr ? entry->version : 0);
            if (hashing_ == Hashing::as_read) basis += digest_answer(query.subject);
            if (std::exchange(query.basis, basis) == basis) return query;
            const Reply reply = ask(query.detail, query.subject);
            query.answer = encode(reply);
            // The cause may pass, as a shortage of memory does, so it is asked again next time.
            if (reply.failed) query.basis.clear();
            return query;
        }
    }
    throw DamagedData();
}

}  // namespace galley::pipeline::builder
