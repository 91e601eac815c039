#include "builder/cache.hpp"

#include "builder/archive.hpp"
#include "builder/staleness.hpp"

#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

namespace galley::pipeline::builder {

namespace {

/// Enough for the branches of a project to differ in an .mtl or an include.
constexpr std::size_t most_records = 8;
constexpr std::uint64_t largest_records_entry = 64 << 20;

std::string entry_path(std::string_view kind, const Digest& digest) {
    const std::string hex = digest.hex();
    return fmt::format("{}/{}/{}", kind, hex.substr(0, 2), hex);
}

std::unique_ptr<CacheStore> make_store(const CacheOptions& options) {
    const std::size_t scheme_end = options.location.find("://");
    if (scheme_end == std::string::npos) return make_folder_store(options);
    const std::string scheme = ascii_lower(options.location.substr(0, scheme_end));
    if (scheme == "http" || scheme == "https") return make_http_store(options);
    throw UsageError("--cache", "expected a folder, or a URL that starts http:// or https://");
}

}  // namespace

Cache::Cache(Project& project, const CacheOptions& options, const Stopwatch& clock)
    : project_(project),
      clock_(clock),
      store_(make_store(options)),
      can_write_(!options.read_only) {}

Digest Cache::key_of(const Recipe& recipe) {
    Encoder key;
    key(recipe.name);
    const auto add = [&](Probe probe, std::string_view subject) {
        key(subject, project_.observe({probe, std::string(subject)}, recipe).answer);
    };
    add(Probe::target, "");
    add(Probe::libraries, "");
    const Route route = project_.catalog().route(recipe.source, recipe.values);
    if (route.importer != nullptr) add(Probe::importer, route.importer->name);
    if (route.processor != nullptr) add(Probe::processor, route.processor->name);
    if (!recipe.embedded) add(Probe::file, recipe.source);
    return hash_bytes(bytes_of(key.bytes));
}

std::vector<Record> Cache::records_at(const Digest& key) {
    const Bytes entry =
        store_->get(entry_path("records", key), largest_records_entry).value_or(Bytes());
    std::string_view frame = chars_of(entry);
    const std::optional<std::string_view> payload = take_frame(frame);
    auto stored =
        payload ? try_decode<std::pair<Digest, std::vector<Record>>>(*payload) : std::nullopt;
    if (!stored || stored->first != key || stored->second.size() > most_records) return {};
    return std::move(stored->second);
}

std::optional<Cooked> Cache::fetch(const Recipe& recipe) {
    if (!can_read_) return std::nullopt;
    const double start = clock_.seconds();
    try {
        for (Record& record : records_at(key_of(recipe))) {
            if (record.name != recipe.name || !find_changes(project_, recipe, record, 1).empty()) {
                continue;
            }
            std::optional<Bytes> file =
                store_->get(entry_path("files", record.output), record.cooked_bytes);
            if (!file || content_digest(*file) != record.output) continue;
            return Cooked{.record = std::move(record),
                          .file = std::move(*file),
                          .steps = {{"fetch", start, clock_.seconds()}}};
        }
    } catch (const FileError& error) {
        can_read_ = false;
        warn(error, "building without the cache");
    }
    return std::nullopt;
}

void Cache::store(const Recipe& recipe, const Cooked& cooked) {
    if (!can_read_ || !can_write_) return;
    try {
        store_->put(entry_path("files", cooked.record.output), cooked.file);
        const Digest key = key_of(recipe);
        std::vector<Record> records = records_at(key);
        std::erase_if(records, [&](const Record& older) {
            return older.observations == cooked.record.observations &&
                   encode(older.requests) == encode(cooked.record.requests);
        });
        records.insert(records.begin(), cooked.record);
        if (records.size() > most_records) records.pop_back();
        store_->put(entry_path("records", key), bytes_of(make_frame(encode(key, records))));
    } catch (const EntryRefused& error) {
        warn(error, "it is not shared");
    } catch (const FileError& error) {
        can_write_ = false;
        warn(error, "adding nothing more to the cache");
    }
}

void Cache::warn(const FileError& error, std::string_view outcome) {
    std::call_once(warned_, [&] {
        warning_ = {Severity::warning, error.place(), 0,
                    fmt::format("{}; {}", error.what(), outcome)};
    });
}

std::optional<Diagnostic> Cache::finish() {
    try {
        store_->finish();
    } catch (const FileError& error) {
        warn(error, "the cache may be over its size");
    }
    return warning_;
}

}  // namespace galley::pipeline::builder
