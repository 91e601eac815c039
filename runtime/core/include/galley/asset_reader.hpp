#pragma once

#include <galley/arena.hpp>
#include <galley/asset.hpp>
#include <galley/block_decoder.hpp>
#include <galley/cooked_file.hpp>
#include <galley/format/container.hpp>
#include <galley/load_options.hpp>
#include <galley/ref.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace galley {

class AssetReader;
class ContentManager;
class GraphicsResource;

namespace detail {

struct LoadChain;

struct AssetType {
    format::Kind kind;
    /// Makes the object and reads it.
    Result<> (*read)(AssetReader& reader) noexcept;
};

}  // namespace detail

/// What an asset's `read` is given. All that it returns lives as long as the asset.
class AssetReader {
public:
    template <class Section>
    [[nodiscard]] bool has_section() const noexcept {
        return !file_.find_section(Section::tag).empty();
    }

    /// Fills `section`, which has a `tag` and a `serialize`. Its counts, enums and blocks are
    /// checked; what its indices mean is for the caller to check.
    template <class Section>
    Result<> read_section(Section& section) noexcept {
        return file_.read_section(section, arena());
    }

    /// Loads the file's reference number `index`, after checking that it is in range and of `T`'s
    /// kind. The `Ref` is empty when the options say to load no references.
    template <class T>
    Result<Ref<T>> load_reference(std::uint32_t index) noexcept {
        const auto slot = load_slot(index, type_of<T>);
        if (!slot) return slot.error();
        return Ref<T>(*slot);
    }

    /// Decodes a block now, into the arena, aligned to 16. Large data for a device is better left
    /// to `initialize`.
    Result<std::span<const std::byte>> decode(const CheckedBlock& block) noexcept;
    /// Says that no block will be decoded after `read`, so the file need not stay in memory.
    void release_file() noexcept;

    /// Puts `resource`, which is the asset, a member of it or in the arena, under the context's
    /// care: it is uploaded, evicted, restored and freed with the asset.
    void add_resource(GraphicsResource& resource) noexcept;
    /// Adds memory that the asset holds outside the arena to its statistics.
    void count_memory(std::size_t size) noexcept;

    [[nodiscard]] Arena& arena() noexcept;
    [[nodiscard]] const LoadOptions& options() const noexcept;

private:
    friend ContentManager;

    template <class T>
    static Result<> read_as(AssetReader& reader) noexcept {
        static_assert(alignof(T) <= Memory::alignment);
        void* memory = reader.arena().allocate(sizeof(T), alignof(T));
        if (!memory) return out_of_memory;
        T* asset = new (memory) T();
        reader.adopt(*asset, asset);
        return asset->read(reader);
    }

    template <class T>
    static constexpr detail::AssetType type_of{T::kind, read_as<T>};

    AssetReader(ContentManager& content, detail::Storage& storage, const CookedFile& file,
                detail::LoadChain& chain) noexcept
        : content_(content), storage_(storage), file_(file), chain_(chain) {}

    void adopt(Asset& asset, void* object) noexcept;
    Result<detail::SlotHead*> load_slot(std::uint32_t index,
                                        const detail::AssetType& type) noexcept;

    ContentManager& content_;
    detail::Storage& storage_;
    CookedFile file_;
    detail::LoadChain& chain_;
};

}  // namespace galley
