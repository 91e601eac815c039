// Ear clipping. Each corner is tested a bounded number of times, against a k-d tree of the corners
// that could be in the way, so a polygon of any size takes about n log n steps.
#include <galley/pipeline/triangulate.hpp>

#include <glm/common.hpp>
#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace galley::pipeline {

namespace {

using Point = glm::dvec2;
using Triangle = std::array<Point, 3>;

/// Positive if `c` is left of the line from `a` to `b`.
double side(const Point& a, const Point& b, const Point& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

struct Box {
    Point min;
    Point max;

    [[nodiscard]] static Box around(const Triangle& triangle) {
        return {glm::min(triangle[0], glm::min(triangle[1], triangle[2])),
                glm::max(triangle[0], glm::max(triangle[1], triangle[2]))};
    }

    [[nodiscard]] bool holds(const Box& other) const {
        return other.min.x >= min.x && other.min.y >= min.y && other.max.x <= max.x &&
               other.max.y <= max.y;
    }

    [[nodiscard]] bool misses(const Box& other) const {
        return other.max.x < min.x || other.max.y < min.y || other.min.x > max.x ||
               other.min.y > max.y;
    }

    /// `outer` is the triangle's own box, which settles most cases.
    [[nodiscard]] bool misses(const Triangle& triangle, const Box& outer) const {
        if (misses(outer)) return true;
        if (holds(outer)) return false;
        for (std::size_t i = 0; i < 3; ++i) {
            const Point& a = triangle[i];
            const Point& b = triangle[(i + 1) % 3];
            const Point leftmost(b.y > a.y ? min.x : max.x, b.x > a.x ? max.y : min.y);
            if (side(a, b, leftmost) < 0) return true;
        }
        return false;
    }
};

class EarClipper {
public:
    EarClipper(std::span<const Point> outline, std::span<std::uint32_t> triangles)
        : corners_(outline.size()), output_(triangles.begin()) {
        const auto count = static_cast<std::uint32_t>(outline.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            corners_[i] = {outline[i], (i + count - 1) % count, (i + 1) % count};
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            if (turn(i) <= 0) obstacles_.push_back(i);
            enqueue(i);
        }
        boxes_.resize(obstacles_.size());
        build_tree(0, obstacles_.size());
    }

    void run() {
        std::size_t next = 0;
        std::uint32_t survivor = 0;
        for (std::size_t left = corners_.size(); left > 3;) {
            const bool stuck = next == queue_.size();
            const std::uint32_t tip = stuck ? least_harmful(survivor) : queue_[next++];
            if (corners_[tip].clipped) continue;
            if (!stuck) {
                if (corners_[tip].ticket != next) continue;
                if (!is_ear(tip)) {
                    if (turn(tip) > 0) blocked_.push_back(tip);
                    continue;
                }
            }
            survivor = corners_[tip].next;
            clip(tip);
            --left;
        }
        emit(survivor);
    }

private:
    struct Corner {
        Point at;
        std::uint32_t previous = 0;
        std::uint32_t next = 0;
        /// One past its latest place in the queue; earlier places are void.
        std::size_t ticket = 0;
        bool clipped = false;
    };

    static constexpr std::size_t leaf_size = 8;

    [[nodiscard]] Triangle ear_at(std::uint32_t tip) const {
        const Corner& corner = corners_[tip];
        return {corners_[corner.previous].at, corner.at, corners_[corner.next].at};
    }

    [[nodiscard]] double turn(std::uint32_t tip) const {
        const Triangle ear = ear_at(tip);
        return side(ear[0], ear[1], ear[2]);
    }

    void enqueue(std::uint32_t tip) {
        queue_.push_back(tip);
        corners_[tip].ticket = queue_.size();
    }

    /// The box of a range of `obstacles_` is kept at the range's middle.
    void build_tree(std::size_t begin, std::size_t end) {
        if (end - begin <= leaf_size) return;
        const std::size_t middle = (begin + end) / 2;
        Box box{corners_[obstacles_[begin]].at, corners_[obstacles_[begin]].at};
        for (std::size_t i = begin; i < end; ++i) {
            const Point& at = corners_[obstacles_[i]].at;
            box = {glm::min(box.min, at), glm::max(box.max, at)};
        }
        boxes_[middle] = box;
        const int axis = box.max.x - box.min.x >= box.max.y - box.min.y ? 0 : 1;
        std::nth_element(&obstacles_[begin], &obstacles_[middle], obstacles_.data() + end,
                         [&](std::uint32_t a, std::uint32_t b) {
                             return corners_[a].at[axis] < corners_[b].at[axis];
                         });
        build_tree(begin, middle);
        build_tree(middle, end);
    }

    [[nodiscard]] bool obstructs(std::uint32_t index, const Triangle& ear) const {
        const Corner& corner = corners_[index];
        const Point& at = corner.at;
        if (corner.clipped || at == ear[0] || at == ear[2]) return false;
        if (at == ear[1]) {
            // The outline passes through the tip again, as at a keyhole: it is in the way only if
            // it goes on into the ear.
            const auto enters = [&](std::uint32_t neighbour) {
                const Point& to = corners_[neighbour].at;
                return side(ear[0], ear[1], to) > 0 && side(ear[1], ear[2], to) > 0;
            };
            return enters(corner.previous) || enters(corner.next);
        }
        return side(ear[0], ear[1], at) >= 0 && side(ear[1], ear[2], at) >= 0 &&
               side(ear[2], ear[0], at) >= 0 && turn(index) <= 0;
    }

    [[nodiscard]] bool is_obstructed(const Triangle& ear, const Box& outer, std::size_t begin,
                                     std::size_t end) const {
        if (end - begin <= leaf_size) {
            return std::any_of(obstacles_.data() + begin, obstacles_.data() + end,
                               [&](std::uint32_t index) {
                                   const Point& at = corners_[index].at;
                                   return outer.holds({at, at}) && obstructs(index, ear);
                               });
        }
        const std::size_t middle = (begin + end) / 2;
        return !boxes_[middle].misses(ear, outer) &&
               (is_obstructed(ear, outer, begin, middle) || is_obstructed(ear, outer, middle, end));
    }

    /// A spike or a repeated corner has no area to lose, so it may always go. A corner on a
    /// straight edge waits for a real triangle, or its neighbours would meet it in a T.
    [[nodiscard]] bool is_spike(std::uint32_t tip) const {
        const Triangle ear = ear_at(tip);
        return turn(tip) == 0 && glm::dot(ear[0] - ear[1], ear[2] - ear[1]) >= 0;
    }

    [[nodiscard]] bool is_ear(std::uint32_t tip) const {
        const Triangle ear = ear_at(tip);
        return is_spike(tip) ||
               (turn(tip) > 0 && !is_obstructed(ear, Box::around(ear), 0, obstacles_.size()));
    }

    /// With no ear in the queue, the outline touches or crosses itself. Corners that were blocked
    /// get a bounded number of further tries; after that any convex one will do.
    std::uint32_t least_harmful(std::uint32_t fallback) {
        const auto gone = [&](std::uint32_t tip) {
            return corners_[tip].clipped || turn(tip) <= 0;
        };
        while (!blocked_.empty() && gone(blocked_.back())) blocked_.pop_back();
        for (auto tip = blocked_.rbegin(); tip != blocked_.rend() && retries_ > 0; ++tip) {
            --retries_;
            if (!gone(*tip) && is_ear(*tip)) return *tip;
        }
        return blocked_.empty() ? fallback : blocked_.back();
    }

    void emit(std::uint32_t tip) {
        output_ =
            std::ranges::copy(std::array{corners_[tip].previous, tip, corners_[tip].next}, output_)
                .out;
    }

    void clip(std::uint32_t tip) {
        emit(tip);
        Corner& corner = corners_[tip];
        corner.clipped = true;
        corners_[corner.previous].next = corner.next;
        corners_[corner.next].previous = corner.previous;
        enqueue(corner.previous);
        enqueue(corner.next);
    }

    std::vector<Corner> corners_;
    std::span<std::uint32_t>::iterator output_;
    std::vector<std::uint32_t> queue_;
    std::vector<std::uint32_t> blocked_;
    std::size_t retries_ = 16 * corners_.size();
    /// The corners that were not convex at the start, in k-d tree order.
    std::vector<std::uint32_t> obstacles_;
    std::vector<Box> boxes_;
};

/// The polygon as seen along its main axis, from the side where it winds counter-clockwise.
std::vector<Point> project(std::span<const glm::vec3> positions,
                           std::span<const std::uint32_t> corners) {
    const glm::dvec3 origin = positions[corners[0]];
    glm::dvec3 normal(0);
    for (std::size_t i = 2; i < corners.size(); ++i) {
        normal += glm::cross(glm::dvec3(positions[corners[i - 1]]) - origin,
                             glm::dvec3(positions[corners[i]]) - origin);
    }
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const int across = (axis + (normal[axis] < 0 ? 2 : 1)) % 3;
    const int up = 3 - axis - across;

    std::vector<Point> outline;
    outline.reserve(corners.size());
    for (const std::uint32_t corner : corners) {
        const Point point(positions[corner][across], positions[corner][up]);
        // Validation refuses such a mesh later; until then, comparisons must stay ordered.
        outline.push_back(glm::any(glm::isnan(point)) ? Point(0) : point);
    }
    return outline;
}

/// Whether the quad's halves on either side of the diagonal from `a` to `c` face the same way.
bool splits_cleanly(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c,
                    const glm::dvec3& d) {
    return glm::dot(glm::cross(b - a, c - a), glm::cross(c - a, d - a)) > 0;
}

}  // namespace

void triangulate_polygon(std::span<const glm::vec3> positions,
                         std::span<const std::uint32_t> corners,
                         std::span<std::uint32_t> triangles) {
    if (corners.size() == 3) {
        std::ranges::copy(std::array{0U, 1U, 2U}, triangles.begin());
    } else if (corners.size() == 4) {
        const auto at = [&](std::size_t corner) { return glm::dvec3(positions[corners[corner]]); };
        const bool other_diagonal = !splits_cleanly(at(0), at(1), at(2), at(3)) &&
                                    splits_cleanly(at(1), at(2), at(3), at(0));
        std::ranges::copy(other_diagonal ? std::array{1U, 2U, 3U, 1U, 3U, 0U}
                                         : std::array{0U, 1U, 2U, 0U, 2U, 3U},
                          triangles.begin());
    } else {
        EarClipper(project(positions, corners), triangles).run();
    }
}

}  // namespace galley::pipeline
