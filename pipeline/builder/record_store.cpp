#include "builder/record_store.hpp"

#include "builder/archive.hpp"
#include "builder/paths.hpp"

namespace galley::pipeline::builder {

RecordPaths::RecordPaths(const std::string& out)
    : folder(join_path(out, ".galley")),
      lock(join_path(folder, "lock")),
      records(join_path(folder, "records")),
      snapshot(join_path(folder, "snapshot")),
      journal(join_path(folder, "journal")),
      staging(join_path(folder, "staging")) {}

RecordStore::RecordStore(RecordPaths paths)
    : paths_(std::move(paths)),
      records_file_(try_read_own_file(paths_.records).value_or(Bytes())),
      journal_file_(try_read_own_file(paths_.journal).value_or(Bytes())) {
    damaged_ = records_file_.empty() || index(chars_of(records_file_)) != records_file_.size();
    journal_size_ = index(chars_of(journal_file_));
}

std::uint64_t RecordStore::index(std::string_view frames) {
    std::string_view rest = frames;
    while (const std::optional<std::string_view> record = take_frame(rest)) {
        if (const auto name = try_decode<std::string_view>(*record)) stored_[*name] = *record;
    }
    return frames.size() - rest.size();
}

std::optional<Record> RecordStore::find(std::string_view name) const {
    const auto found = stored_.find(name);
    return found != stored_.end() ? try_decode<Record>(found->second) : std::nullopt;
}

std::uint64_t RecordStore::source_bytes(std::string_view name) const {
    const auto found = stored_.find(name);
    if (found == stored_.end()) return 0;
    using Start = std::pair<std::string_view, std::uint64_t>;
    return try_decode<Start>(found->second).value_or(Start()).second;
}

void RecordStore::begin() {
    if (own_status_of(paths_.journal).kind == FileKind::link) remove_file(paths_.journal);
    journal_.emplace(File::open_to_update(paths_.journal));
    if (journal_size_ != journal_file_.size()) journal_->truncate(journal_size_);
    make_folder(paths_.staging);
    for (const FolderEntry& entry : list_folder(paths_.staging)) {
        remove_file(join_path(paths_.staging, entry.leaf));
    }
}

void RecordStore::add(std::string_view record) {
    const std::string frame = make_frame(record);
    const std::scoped_lock lock(mutex_);
    journal_->write(journal_size_, bytes_of(frame));
    journal_size_ += frame.size();
}

void RecordStore::commit(const std::optional<std::vector<std::string_view>>& records,
                         const std::function<std::string()>& make_snapshot) {
    if (records) {
        std::string frames;
        for (const std::string_view record : *records) frames += make_frame(record);
        replace_file(paths_.records, paths_.staging, bytes_of(frames));
    }
    replace_file(paths_.snapshot, paths_.staging, bytes_of(make_snapshot()));
    remove_file(paths_.journal);
}

}  // namespace galley::pipeline::builder
