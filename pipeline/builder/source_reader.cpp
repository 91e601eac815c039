#include "builder/source_reader.hpp"

#include <galley/pipeline/content_error.hpp>
#include <galley/pipeline/limits.hpp>
#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <chrono>
#include <thread>

namespace galley::pipeline::builder {

namespace {

constexpr std::uint64_t largest_read_whole = 128 << 10;

void check_window(const SourceFile& file, std::uint64_t offset, std::span<std::byte> window) {
    if (offset > file.size() || window.size() > file.size() - offset) {
        throw ContentError({.file = file.name()}, "the file ends early");
    }
}

/// An edit during the tick of the last one would not show in the stamp, and a large file's digest
/// could then be of other bytes than were cooked.
void wait_until_settled(const Stamp& stamp) {
    constexpr FileTime longest_wait = 2'100'000'000;
    while (!is_settled(stamp, file_clock()) && stamp.changed < file_clock() + longest_wait) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

}  // namespace

void MemoryReader::read(std::uint64_t offset, std::span<std::byte> window) const {
    check_window(*this, offset, window);
    std::copy_n(bytes_->data() + offset, window.size(), window.data());
}

DiskReader::DiskReader(std::string name, const std::string& path, Hashing hashing)
    : name_(std::move(name)), hashing_(hashing) {
    try {
        const FileTime now = file_clock();
        File file = File::open_to_read(path);
        const FileStatus status = file.status();
        if (status.kind != FileKind::file) throw FileError(path, "this is not a regular file");
        opened_ = {status.stamp, is_settled(status.stamp, now)};
        if (size() > limits::file_bytes) {
            throw FileError(path, "the file is larger than the limit of " +
                                      std::to_string(limits::file_bytes >> 30U) + " GiB");
        }
        if (size() <= largest_read_whole) {
            whole_.resize(size());
            file.read(0, whole_);
            return;
        }
        file_.emplace(std::move(file));
    } catch (const FileError& error) {
        throw ContentError({.file = name_}, error.what());
    }
    if (hashing == Hashing::off) return;
    wait_until_settled(opened_.stamp);
    block_digests_.resize(range_count(size(), digest_block_size));
    block_is_hashed_ = std::vector<std::atomic<bool>>(block_digests_.size());
}

void DiskReader::read(std::uint64_t offset, std::span<std::byte> window) const {
    check_window(*this, offset, window);
    if (!file_) {
        std::copy_n(whole_.data() + offset, window.size(), window.data());
        return;
    }
    // In steps that end on a block's edge, and are still in the cache when they are hashed.
    constexpr std::size_t step = 8 * digest_block_size;
    while (!window.empty()) {
        const std::span part = window.first(std::min(window.size(), step - offset % step));
        try {
            file_->read(offset, part);
        } catch (const FileError& error) {
            throw ContentError({.file = name_}, error.what());
        }
        for (std::size_t block = range_count(offset, digest_block_size);
             block < block_digests_.size(); ++block) {
            const std::uint64_t start = block * digest_block_size;
            const std::uint64_t end = std::min(size(), start + digest_block_size);
            if (end > offset + part.size()) break;
            if (block_is_hashed_[block].exchange(true)) continue;
            block_digests_[block] = hash_bytes(part.subspan(start - offset, end - start));
        }
        offset += part.size();
        window = window.subspan(part.size());
    }
}

void DiskReader::hash_missed_blocks() const {
    std::vector<std::uint64_t> missed;
    for (std::size_t block = 0; block < block_digests_.size(); ++block) {
        if (!block_is_hashed_[block]) missed.push_back(block * digest_block_size);
    }
    parallel_ranges(missed.size(), 64, [&](std::size_t begin, std::size_t end) {
        Bytes buffer(digest_block_size);
        for (const std::uint64_t start : std::span(missed).subspan(begin, end - begin)) {
            read(start, std::span(buffer).first(std::min(buffer.size(), size() - start)));
        }
    });
}

Sighting DiskReader::finish() const {
    Sighting result = opened_;
    if (hashing_ == Hashing::as_read) {
        hash_missed_blocks();
        result.digest = file_ ? combine_blocks(block_digests_) : content_digest(whole_);
    }
    if (file_ && file_->status().stamp != opened_.stamp) {
        throw ContentError({.file = name_}, "the file changed while it was read; build again");
    }
    return result;
}

}  // namespace galley::pipeline::builder
