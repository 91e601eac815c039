#include <galley/octree.hpp>

#include <algorithm>
#include <cassert>

namespace galley {

using format::BoundingBox;

struct Octree::Item {
    BoundingBox box;
    std::uint32_t value = 0;
    /// `none` while the item is free, and then `next` is the next free one.
    std::uint32_t node = none;
    std::uint32_t previous = none;
    std::uint32_t next = none;
};

struct Octree::Node {
    format::Vector3 center{};
    float half_side = 0;
    std::uint32_t depth = 0;
    /// In a free group's first node, the next free group.
    std::uint32_t parent = none;
    std::uint32_t first_child = none;
    std::uint32_t first_item = none;
    /// Its own items and its descendants'.
    std::uint32_t total = 0;

    /// Twice its cell, so that an item that is no larger fits wherever its centre is.
    [[nodiscard]] BoundingBox reach() const noexcept {
        BoundingBox box;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.min[axis] = center[axis] - 2 * half_side;
            box.max[axis] = center[axis] + 2 * half_side;
        }
        return box;
    }
};

namespace {

constexpr std::uint32_t root = 0;
constexpr std::uint32_t max_depth = 20;
constexpr std::uint32_t items_in_a_leaf = 32;

/// False for a box that is inside out or not a number, which so stays in the root.
bool encloses(const BoundingBox& outer, const BoundingBox& inner) noexcept {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!(outer.min[axis] <= inner.min[axis] && inner.min[axis] <= inner.max[axis] &&
              inner.max[axis] <= outer.max[axis])) {
            return false;
        }
    }
    return true;
}

}  // namespace

Octree::Octree(const BoundingBox& world, Allocator& allocator) noexcept
    : allocator_(&allocator), world_(world) {}

Octree::Item& Octree::item_at(std::uint32_t index) const noexcept {
    return items_.as<Item>()[index];
}

Octree::Node& Octree::node_at(std::uint32_t index) const noexcept {
    return nodes_.as<Node>()[index];
}

template <class T>
bool Octree::reserve(Memory& array, std::size_t count) noexcept {
    const auto old = array.as<T>();
    if (count <= old.size()) return true;
    if (count >= none / 2) return false;
    auto larger = Memory::allocate(*allocator_, (std::uint64_t{count} * 2 + 64) * sizeof(T));
    if (!larger) return false;
    std::copy(old.begin(), old.end(), larger->template as<T>().begin());
    array = std::move(*larger);
    return true;
}

Result<OctreeItem> Octree::insert(const BoundingBox& box, std::uint32_t value) noexcept {
    if (node_count_ == 0) {
        if (!reserve<Node>(nodes_, 1)) return out_of_memory;
        Node& top = node_at(node_count_++) = {};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            top.center[axis] = world_.min[axis] / 2 + world_.max[axis] / 2;
            top.half_side = std::max(top.half_side, world_.max[axis] - top.center[axis]);
        }
    }
    std::uint32_t index = free_item_;
    if (index != none) {
        free_item_ = item_at(index).next;
    } else if (reserve<Item>(items_, item_count_ + 1)) {
        index = item_count_++;
    } else {
        return out_of_memory;
    }
    item_at(index) = {box, value};
    place(index);
    ++size_;
    return OctreeItem{index};
}

void Octree::move(OctreeItem item, const BoundingBox& box) noexcept {
    const auto index = static_cast<std::uint32_t>(item);
    assert(index < item_count_ && item_at(index).node != none);
    item_at(index).box = box;
    const std::uint32_t node = item_at(index).node;
    if (encloses(node_at(node).reach(), box) && home_of(box, node) == node) return;
    displace(index);
    place(index);
}

void Octree::remove(OctreeItem item) noexcept {
    const auto index = static_cast<std::uint32_t>(item);
    assert(index < item_count_ && item_at(index).node != none);
    displace(index);
    item_at(index) = {.next = std::exchange(free_item_, index)};
    --size_;
}

void Octree::query(const Frustum& frustum, FunctionRef<void(std::uint32_t)> visit) const noexcept {
    if (size_ > 0) visit_node(root, &frustum, visit);
}

std::uint32_t Octree::home_of(const BoundingBox& box, std::uint32_t node) const noexcept {
    while (node_at(node).first_child != none) {
        const Node& parent = node_at(node);
        std::uint32_t child = parent.first_child;
        for (std::uint32_t axis = 0; axis < 3; ++axis) {
            if (box.min[axis] / 2 + box.max[axis] / 2 >= parent.center[axis]) child += 1U << axis;
        }
        if (!encloses(node_at(child).reach(), box)) break;
        node = child;
    }
    return node;
}

void Octree::link(std::uint32_t item, std::uint32_t node) noexcept {
    Item& linked = item_at(item);
    linked.node = node;
    linked.previous = none;
    linked.next = std::exchange(node_at(node).first_item, item);
    if (linked.next != none) item_at(linked.next).previous = item;
}

void Octree::unlink(std::uint32_t item) noexcept {
    const Item& linked = item_at(item);
    (linked.previous == none ? node_at(linked.node).first_item : item_at(linked.previous).next) =
        linked.next;
    if (linked.next != none) item_at(linked.next).previous = linked.previous;
}

void Octree::place(std::uint32_t item) noexcept {
    const std::uint32_t home = home_of(item_at(item).box, root);
    link(item, home);
    for (std::uint32_t node = home; node != none; node = node_at(node).parent)
        ++node_at(node).total;

    const Node& node = node_at(home);
    if (node.first_child == none && node.total > items_in_a_leaf && node.depth < max_depth) {
        split(home);
    }
}

void Octree::displace(std::uint32_t item) noexcept {
    unlink(item);
    for (std::uint32_t index = item_at(item).node; index != none; index = node_at(index).parent) {
        Node& node = node_at(index);
        if (--node.total > 0 || node.first_child == none) continue;
        node_at(node.first_child).parent = free_siblings_;
        free_siblings_ = std::exchange(node.first_child, none);
    }
}

/// Without the memory for it, the leaf stays as it is: slower, and as right.
void Octree::split(std::uint32_t node) noexcept {
    std::uint32_t first = free_siblings_;
    if (first != none) {
        free_siblings_ = node_at(first).parent;
    } else if (reserve<Node>(nodes_, node_count_ + 8)) {
        first = std::exchange(node_count_, node_count_ + 8);
    } else {
        return;
    }

    Node& parent = node_at(node);
    parent.first_child = first;
    for (std::uint32_t octant = 0; octant < 8; ++octant) {
        Node& child = node_at(first + octant);
        child = {parent.center, parent.half_side / 2, parent.depth + 1, node};
        for (std::uint32_t axis = 0; axis < 3; ++axis) {
            child.center[axis] += (octant >> axis & 1U) != 0 ? child.half_side : -child.half_side;
        }
    }
    for (std::uint32_t next = parent.first_item; next != none;) {
        const std::uint32_t item = std::exchange(next, item_at(next).next);
        const std::uint32_t home = home_of(item_at(item).box, node);
        if (home == node) continue;
        unlink(item);
        link(item, home);
        ++node_at(home).total;
    }
}

/// With no `frustum`, all of the node is known to be in view.
void Octree::visit_node(std::uint32_t node, const Frustum* frustum,
                        FunctionRef<void(std::uint32_t)> visit) const noexcept {
    const Node& parent = node_at(node);
    for (std::uint32_t item = parent.first_item; item != none; item = item_at(item).next) {
        if (!frustum || frustum->intersects(item_at(item).box)) visit(item_at(item).value);
    }
    if (parent.first_child == none) return;
    for (std::uint32_t child = parent.first_child; child < parent.first_child + 8; ++child) {
        if (node_at(child).total == 0) continue;
        const BoundingBox reach = node_at(child).reach();
        if (!frustum || frustum->contains(reach)) {
            visit_node(child, nullptr, visit);
        } else if (frustum->intersects(reach)) {
            visit_node(child, frustum, visit);
        }
    }
}

}  // namespace galley
