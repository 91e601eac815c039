#include <galley/block_decoder.hpp>

#include "chunk_decoder.hpp"
#include "context_state.hpp"

#include <cassert>
#include <mutex>

namespace galley {
namespace {

/// Less than this for each thread does not repay waking it.
constexpr std::size_t bytes_worth_a_thread = 256 << 10;

struct NextChunk {
    const CheckedBlock* block = nullptr;
    const format::Chunk* chunk = nullptr;
    /// 0 past the last chunk.
    std::size_t size = 0;
};

/// Returns the chunk at `position`, and moves past it.
NextChunk take_chunk(std::span<const CheckedBlock> blocks,
                     BlockDecoder::Position& position) noexcept {
    for (; position.block < blocks.size(); ++position.block, position.chunk = 0) {
        const CheckedBlock& block = blocks[position.block];
        if (position.chunk == block.block.chunks.size()) continue;
        const format::Chunk& chunk = block.block.chunks[position.chunk++];
        const std::size_t size = std::size_t{chunk.element_count} * block.block.element_size;
        position.offset += size;
        return {&block, &chunk, size};
    }
    return {};
}

}  // namespace

std::uint64_t BlockDecoder::whole_chunks(std::uint64_t wanted) const noexcept {
    Position end = position_;
    while (end.offset - position_.offset < wanted && take_chunk(blocks_, end).size != 0) {
    }
    return end.offset - position_.offset;
}

void BlockDecoder::skip_to(std::uint64_t offset) noexcept {
    for (Position next = position_; take_chunk(blocks_, next).size != 0 && next.offset <= offset;) {
        position_ = next;
    }
}

Result<> BlockDecoder::decode(std::span<std::byte> out) noexcept {
    auto& context = detail::ContextState::of(context_);
    const std::size_t threads = out.size() / bytes_worth_a_thread;
    std::mutex mutex;
    Result<> outcome;

    context.run_together(threads, [&] {
        detail::ChunkDecoder decoder(context.allocator, context.spare_unzipper, data_);
        std::unique_lock lock(mutex);
        while (outcome && !out.empty()) {
            const NextChunk next = take_chunk(blocks_, position_);
            assert(next.size != 0 && next.size <= out.size());
            const auto share = out.first(next.size);
            out = out.subspan(next.size);

            lock.unlock();
            const Result<> done = decoder.decode(*next.block, *next.chunk, share);
            lock.lock();
            if (!done) outcome = done;
        }
    });
    return outcome;
}

}  // namespace galley
