#include "builder/cooker.hpp"

#include "builder/archive.hpp"
#include "builder/lfs_pointer.hpp"
#include "builder/paths.hpp"

#include <galley/pipeline/cooked_writer.hpp>
#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <new>

namespace galley::pipeline::builder {

namespace {

constexpr int deepest_load = 32;

Diagnostic make_diagnostic(Severity severity, const ContentIdentity& where, std::string_view text) {
    return {severity, where.file, where.line,
            to_utf8(where.object.empty() ? std::string(text)
                                         : fmt::format("`{}`: {}", to_utf8(where.object), text))};
}

}  // namespace

class Cooker::Context final : public BuildContext {
public:
    /// `scope` is the encoded request of an asset that `outer` loads.
    Context(Cooker& cooker, const Recipe& recipe, std::shared_ptr<const Bytes> embedded,
            std::string scope = {}, const Context* outer = nullptr)
        : cooker_(cooker),
          project_(cooker.project_),
          recipe_(recipe),
          route_(project_.catalog().route(recipe.source, recipe.values)),
          scope_(std::move(scope)),
          outer_(outer) {
        if (embedded) embedded_.emplace(recipe.source, std::move(embedded));
        observe({.probe = Probe::route, .detail = scope_});
    }

    std::any import_source(const ImporterEntry* importer) {
        if (importer == nullptr) {
            throw ContentError(
                fmt::format("no importer reads `{}` files; convert it, or set "
                            "`importer` in a rule",
                            extension_of(recipe_.source)));
        }
        use(Probe::importer, importer, importer->name);
        const SourceFile& source = open(recipe_.source);
        if (source.size() == 0 && !importer->extensions.empty()) {
            throw ContentError("the file is empty");
        }
        return importer->import(source, *this);
    }

    std::any import_source() {
        if (route_.importer != nullptr && route_.processor == nullptr) {
            throw ContentError(
                fmt::format("no processor `{}` is registered", route_.importer->default_processor));
        }
        if (route_.importer != nullptr && route_.importer->output != route_.processor->input) {
            throw ContentError(
                fmt::format("the processor `{}` cannot take what the importer `{}` makes",
                            route_.processor->name, route_.importer->name));
        }
        return import_source(route_.importer);
    }

    std::any process(std::any content) {
        return route_.processor->process(std::move(content), *this);
    }

    Bytes write(const std::any& content) {
        const WriterEntry* writer = project_.catalog().writer(content.type());
        if (writer == nullptr) {
            throw ContentError(fmt::format("no writer takes what the processor `{}` makes",
                                           route_.processor->name));
        }
        observe({.probe = Probe::target});
        observe({.probe = Probe::libraries});
        observe({.probe = Probe::writer, .subject = encode(writer->kind)});
        CookedWriter file;
        writer->write(content, file);
        return std::move(file).finish(writer->kind);
    }

    /// Completes the notes, once every call has returned.
    void finish() {
        for (const auto& [name, file] : files_) {
            const Sighting seen = file->finish();
            project_.file(name).note(seen);
            notes_.observations.insert({.probe = Probe::file,
                                        .subject = name,
                                        .answer = encode(seen.digest.value_or(Digest()))});
            notes_.file_sizes[name] = file->size();
        }
        files_.clear();
        for (const std::string& key : undeclared_keys_) {
            if (!is_declared(key))
                observe({.probe = Probe::setting, .subject = key, .detail = scope_});
        }
    }

    Notes& notes() { return notes_; }

    Target target() override { return project_.target(); }

    std::optional<std::string> locate(const FileReference& reference, Search search) override {
        const LookupDetail detail{reference.from.empty() ? recipe_.source : reference.from,
                                  reference.syntax, search, recipe_.source};
        const auto found =
            Decoder(observe({Probe::lookup, reference.written, encode(detail)})).next<Lookup>();
        if (!found.error.empty()) throw ContentError({.file = reference.from}, found.error);
        if (!found.warning.empty()) warn({.file = reference.from}, found.warning);
        return found.name.empty() ? std::nullopt : std::optional(found.name);
    }

    const SourceFile& open(std::string_view name) override {
        const SourceFile& file =
            embedded_ && name == embedded_->name() ? *embedded_ : open_on_disk(std::string(name));
        refuse_lfs_pointer(file);
        return file;
    }

    std::string ask(std::string_view question, std::string_view file) override {
        const auto reply =
            Decoder(observe({Probe::question, std::string(file), std::string(question)}))
                .next<Reply>();
        if (reply.failed) throw ContentError({.file = std::string(file)}, reply.text);
        return reply.text;
    }

    std::string request(const AssetRequest& asset) override {
        Request made = to_request(asset, recipe_.source);
        made.name = project_.recipe_for(made).name;
        const std::scoped_lock lock(mutex_);
        if (made.embedded) notes_.embedded.emplace(*made.embedded, asset.embedded);
        notes_.requests.emplace(encode(made), made);
        return made.name;
    }

    void warn(const ContentIdentity& where, std::string_view message) override {
        const std::scoped_lock lock(mutex_);
        notes_.warnings[outer_ != nullptr ? recipe_.name : ""].insert(
            make_diagnostic(Severity::warning, placed(where), message));
    }

protected:
    const SettingValue* setting(std::string_view key) override {
        {
            const std::scoped_lock lock(mutex_);
            if (!is_declared(key)) undeclared_keys_.emplace(key);
        }
        const auto found = recipe_.values.find(key);
        return found != recipe_.values.end() ? &found->second : nullptr;
    }

    std::any build_content(const AssetRequest& asset) override {
        return load(asset, "processed",
                    [](Context& inner) { return inner.process(inner.import_source()); });
    }

    std::any import_content(std::string_view name) override {
        return load({.source = std::string(name)}, "imported", [](Context& inner) {
            const Catalog& catalog = inner.project_.catalog();
            return inner.import_source(
                catalog.importer_for(inner.recipe_.source, inner.recipe_.values));
        });
    }

    void depend_on_processor(std::string_view name) override {
        use(Probe::processor, project_.catalog().processor(name), name);
    }

private:
    /// Returns the answer.
    std::string observe(Observation query) {
        Observation seen = project_.observe(std::move(query), recipe_);
        const std::scoped_lock lock(mutex_);
        return notes_.observations.insert(std::move(seen)).first->answer;
    }

    void use(Probe probe, const Component* component, std::string_view name) {
        if (component == nullptr) {
            throw ContentError(fmt::format("no processor `{}` is registered", name));
        }
        {
            const std::scoped_lock lock(mutex_);
            if (!used_.insert(component).second) return;
        }
        observe({probe, std::string(name), scope_});
    }

    /// Whether the observation of a component already covers this key.
    [[nodiscard]] bool is_declared(std::string_view key) const {
        return std::ranges::any_of(
            used_, [&](const Component* used) { return project_.catalog().declares(used, key); });
    }

    /// The asset's own source has no name in its record, which may be shared by embedded copies.
    [[nodiscard]] ContentIdentity placed(ContentIdentity where) const {
        if (where.file.empty() && outer_ != nullptr) where.file = recipe_.source;
        if (embedded_ && where.file == embedded_->name()) where.file.clear();
        return where;
    }

    const SourceFile& open_on_disk(const std::string& name) {
        std::unique_lock lock(mutex_);
        if (const auto open = files_.find(name); open != files_.end()) return *open->second;
        lock.unlock();
        try {
            SourceNode& node = project_.file(name);
            auto file = std::make_unique<DiskReader>(name, node.path, project_.hashing());
            node.note(file->opened());
            lock.lock();
            return *files_.try_emplace(name, std::move(file)).first->second;
        } catch (const ContentError&) {
            // The caller may carry on without the file, until it appears.
            lock.lock();
            notes_.observations.insert({.probe = Probe::file, .subject = name});
            throw;
        }
    }

    void refuse_cycle(const Recipe& wanted) const {
        int depth = 0;
        for (const Context* loader = this; loader != nullptr; loader = loader->outer_) ++depth;
        if (depth <= deepest_load) return;
        throw ContentError(fmt::format("`{}` loads itself, or loads nest more than {} deep",
                                       wanted.name, deepest_load));
    }

    std::any load(const AssetRequest& asset, std::string_view stage, std::any (*make)(Context&)) {
        const Request request = to_request(asset, asset.embedded ? recipe_.source : "");
        const std::string scope = encode(request);
        const std::string key = encode(stage, scope);
        if (const std::shared_ptr<const Loaded> loaded = cooker_.recall(key)) {
            add_notes(loaded->notes);
            return loaded->content;
        }

        const Recipe recipe = project_.recipe_for(request);
        refuse_cycle(recipe);
        Context inner(cooker_, recipe, asset.embedded, scope, this);
        std::any content;
        std::optional<ContentError> failure;
        try {
            content = make(inner);
        } catch (const ContentError& error) {
            failure.emplace(inner.placed(error.identity()), error.what());
        }
        inner.finish();
        add_notes(inner.notes_);
        if (failure) throw ContentError(*failure);
        cooker_.remember(key, content, inner.notes_);
        return content;
    }

    void add_notes(const Notes& notes) {
        const std::scoped_lock lock(mutex_);
        notes_.add(notes);
    }

    Cooker& cooker_;
    Project& project_;
    const Recipe& recipe_;
    Route route_;
    std::string scope_;
    const Context* outer_;
    std::optional<MemoryReader> embedded_;

    std::mutex mutex_;
    Notes notes_;
    std::map<std::string, std::unique_ptr<DiskReader>> files_;
    std::set<const Component*> used_;
    std::set<std::string> undeclared_keys_;
};

void Cooker::Notes::add(const Notes& other) {
    observations.insert(other.observations.begin(), other.observations.end());
    file_sizes.insert(other.file_sizes.begin(), other.file_sizes.end());
    requests.insert(other.requests.begin(), other.requests.end());
    embedded.insert(other.embedded.begin(), other.embedded.end());
    for (const auto& [name, given] : other.warnings)
        warnings[name].insert(given.begin(), given.end());
}

std::uint64_t Cooker::Notes::source_bytes() const {
    std::uint64_t total = 0;
    for (const auto& [name, size] : file_sizes) total += size;
    return total;
}

std::shared_ptr<const Cooker::Loaded> Cooker::recall(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = loaded_.find(key);
    return found != loaded_.end() ? found->second : nullptr;
}

void Cooker::remember(const std::string& key, const std::any& content, const Notes& notes) {
    // Content has no known size, so only what is in demand and has a small source is kept.
    constexpr std::uint64_t largest_source = 512 << 10;
    constexpr std::size_t most_kept = 64;
    if (notes.file_sizes.empty() || notes.source_bytes() > largest_source) return;
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_first_load] = loaded_.try_emplace(key);
    if (is_first_load || entry->second) return;
    entry->second = std::make_shared<const Loaded>(Loaded{content, notes});
    kept_.push_back(key);
    if (kept_.size() <= most_kept) return;
    loaded_.erase(kept_.front());
    kept_.pop_front();
}

Cooked Cooker::cook(const Recipe& recipe, std::shared_ptr<const Bytes> embedded) {
    Cooked cooked{.record = {.name = recipe.name}};
    Context context(*this, recipe, std::move(embedded));
    double start = clock_.seconds();
    const auto end_step = [&](std::string_view name) {
        cooked.steps.push_back({name, start, clock_.seconds()});
        start = cooked.steps.back().end;
    };
    try {
        std::any content = context.import_source();
        end_step("import");
        content = context.process(std::move(content));
        end_step("process");
        cooked.file = context.write(content);
        context.finish();
        end_step("encode");
    } catch (const ContentError& error) {
        cooked.error = make_diagnostic(Severity::error, error.identity(), error.what());
    } catch (const std::bad_alloc&) {
        cooked.error =
            make_diagnostic(Severity::error, {}, "there is not enough memory to cook it");
    } catch (const std::exception& error) {
        cooked.error = make_diagnostic(Severity::error, {}, error.what());
    } catch (...) {
        cooked.error = make_diagnostic(Severity::error, {}, "cooking threw an unknown exception");
    }

    Notes& notes = context.notes();
    Record& record = cooked.record;
    if (!cooked.error) {
        record.observations.assign(notes.observations.begin(), notes.observations.end());
        record.requests.reserve(notes.requests.size());
        for (auto& [encoding, request] : notes.requests) {
            // An asset that is built in its own right gives its warnings itself.
            notes.warnings.erase(request.name);
            record.requests.push_back(std::move(request));
        }
        if (project_.hashing() == Hashing::as_read) record.output = content_digest(cooked.file);
        record.cooked_bytes = cooked.file.size();
        record.source_bytes = notes.source_bytes();
        cooked.embedded = std::move(notes.embedded);
    }
    for (const auto& [name, given] : notes.warnings) {
        record.warnings.insert(record.warnings.end(), given.begin(), given.end());
    }
    return cooked;
}

}  // namespace galley::pipeline::builder
