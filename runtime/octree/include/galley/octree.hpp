#pragma once

#include <galley/allocator.hpp>
#include <galley/format/spatial.hpp>
#include <galley/frustum.hpp>
#include <galley/function_ref.hpp>
#include <galley/result.hpp>

#include <cstddef>
#include <cstdint>

namespace galley {

/// Names an item from its insertion to its removal. After that the name may be given again.
enum class OctreeItem : std::uint32_t {};

/// A loose octree of boxes. Any threads may query at once, while none changes it.
class Octree {
public:
    /// Boxes outside `world` are found too, only more slowly.
    explicit Octree(const format::BoundingBox& world,
                    Allocator& allocator = default_allocator()) noexcept;

    /// `value` is what a query reports, such as an index into the game's own array.
    Result<OctreeItem> insert(const format::BoundingBox& box, std::uint32_t value) noexcept;
    void move(OctreeItem item, const format::BoundingBox& box) noexcept;
    void remove(OctreeItem item) noexcept;

    /// Visits the value of each item whose box `frustum.intersects`, in no order.
    void query(const Frustum& frustum, FunctionRef<void(std::uint32_t)> visit) const noexcept;

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    struct Item;
    struct Node;

    static constexpr std::uint32_t none = 0xffffffff;

    [[nodiscard]] Item& item_at(std::uint32_t index) const noexcept;
    [[nodiscard]] Node& node_at(std::uint32_t index) const noexcept;
    template <class T>
    [[nodiscard]] bool reserve(Memory& array, std::size_t count) noexcept;

    /// The deepest node from `node` down that can hold `box`.
    [[nodiscard]] std::uint32_t home_of(const format::BoundingBox& box,
                                        std::uint32_t node) const noexcept;
    void link(std::uint32_t item, std::uint32_t node) noexcept;
    void unlink(std::uint32_t item) noexcept;
    void place(std::uint32_t item) noexcept;
    void displace(std::uint32_t item) noexcept;
    void split(std::uint32_t node) noexcept;
    void visit_node(std::uint32_t node, const Frustum* frustum,
                    FunctionRef<void(std::uint32_t)> visit) const noexcept;

    Allocator* allocator_;
    format::BoundingBox world_;
    Memory items_;
    /// The root, then groups of eight siblings.
    Memory nodes_;
    std::uint32_t item_count_ = 0;
    std::uint32_t node_count_ = 0;
    std::uint32_t free_item_ = none;
    std::uint32_t free_siblings_ = none;
    std::size_t size_ = 0;
};

}  // namespace galley
