#include "support/catch.hpp"

#include <galley/octree.hpp>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <vector>

namespace galley::test {
namespace {

using format::BoundingBox;

Frustum frustum_of(const glm::mat4& matrix, ClipDepth depth) {
    return Frustum::from_matrix(std::bit_cast<std::array<float, 16>>(matrix), depth);
}

BoundingBox cube(glm::vec3 center, float half) {
    return {{center.x - half, center.y - half, center.z - half},
            {center.x + half, center.y + half, center.z + half}};
}

}  // namespace

TEST_CASE("a frustum has the camera's six sides, in both ranges of depth") {
    const float right_angle = glm::radians(90.0F);
    for (const Frustum& frustum :
         {frustum_of(glm::perspectiveRH_ZO(right_angle, 1.0F, 1.0F, 10.0F), ClipDepth::zero_to_one),
          frustum_of(glm::perspectiveRH_NO(right_angle, 1.0F, 1.0F, 10.0F),
                     ClipDepth::minus_one_to_one)}) {
        for (const glm::vec3 edge :
             {glm::vec3(5, 0, -5), glm::vec3(-5, 0, -5), glm::vec3(0, 5, -5), glm::vec3(0, -5, -5),
              glm::vec3(0, 0, -1), glm::vec3(0, 0, -10)}) {
            const glm::vec3 outwards = glm::normalize(edge - glm::vec3(0, 0, -5)) * 0.1F;
            CHECK(frustum.contains(cube(edge - outwards, 0.01F)));
            CHECK_FALSE(frustum.intersects(cube(edge + outwards, 0.01F)));
            CHECK(frustum.intersects(cube(edge, 0.5F)));
            CHECK_FALSE(frustum.contains(cube(edge, 0.5F)));
        }
    }
}

TEST_CASE("the octree's answers equal brute force while items come, move and go") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    const auto between = [&](float low, float high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    const auto point = [&](float reach) {
        return glm::vec3{between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    };
    // A heap on one spot, a tight cluster, and boxes of all sizes in and beyond the world.
    const auto any_box = [&] {
        if (random() % 8 == 0) return cube({3, 3, 3}, 0);
        if (random() % 4 == 0) return cube(point(1) + 40.0F, 0.01F);
        return cube(point(130), std::exp2(between(-6, 6)));
    };

    Octree octree(cube({}, 100));
    std::map<std::uint32_t, std::pair<OctreeItem, BoundingBox>> scene;
    std::size_t seen = 0;
    for (int round = 0; round < 40; ++round) {
        for (int change = 0; change < 500; ++change) {
            const std::uint32_t value = random() % 3000;
            const BoundingBox box = any_box();
            const auto found = scene.find(value);
            const bool shrinking = round % 20 >= 12;
            if (found == scene.end()) {
                if (!shrinking) scene[value] = {*octree.insert(box, value), box};
            } else if (shrinking || random() % 4 == 0) {
                octree.remove(found->second.first);
                scene.erase(found);
            } else {
                octree.move(found->second.first, found->second.second = box);
            }
        }
        const Frustum frustum =
            frustum_of(glm::perspectiveRH_ZO(between(0.2F, 2), 1.5F, 0.1F, between(50, 400)) *
                           glm::lookAt(point(150), point(40), {0, 1, 0}),
                       ClipDepth::zero_to_one);
        std::vector<std::uint32_t> expected;
        for (const auto& [value, item] : scene) {
            if (frustum.intersects(item.second)) expected.push_back(value);
        }
        std::vector<std::uint32_t> found;
        octree.query(frustum, [&](std::uint32_t value) { found.push_back(value); });
        std::ranges::sort(found);
        REQUIRE(found == expected);
        REQUIRE(octree.size() == scene.size());
        seen += found.size();
    }
    CHECK(seen > 5000);
}

}  // namespace galley::test
