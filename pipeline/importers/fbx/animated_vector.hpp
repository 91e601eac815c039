#pragma once

#include "importers/fbx/curve.hpp"
#include "importers/fbx/euler.hpp"
#include "importers/fbx/takes.hpp"

namespace galley::pipeline::fbx {

/// A property of one to three numbers through a take: its curves, with all layers blended.
class AnimatedVector {
public:
    /// Layers blend angles and scales in ways of their own.
    enum class Meaning : std::uint8_t { plain, rotation, scale };

    struct Target {
        const Object* object = nullptr;
        std::string_view property;
        glm::dvec3 rest{0};
        Meaning meaning = Meaning::plain;
        RotationOrder order = RotationOrder::xyz;
    };

    AnimatedVector(const Target& target, const Take& take, const Document& document);

    /// Whether the take says anything of the property.
    [[nodiscard]] bool is_animated() const noexcept { return !layers_.empty(); }
    [[nodiscard]] glm::dvec3 value(double time, Side side) const;
    /// Appends the curves that make the value change.
    void add_curves(std::vector<const Curve*>& curves) const;

private:
    /// A number that a curve without keys leaves at `constant`.
    struct Number {
        Curve curve;
        double constant = 0;

        Number() = default;
        Number(const Track& track, std::size_t component, double fallback,
               const Document& document);
        [[nodiscard]] double value(double time, Side side) const {
            return curve.keys.empty() ? constant : curve.value(time, side);
        }
    };
    struct Contribution {
        AnimationLayer layer;
        std::array<Number, 3> numbers;
        Number weight_percent;
    };

    [[nodiscard]] glm::dvec3 blend(const AnimationLayer& layer, const glm::dvec3& below,
                                   const glm::dvec3& own, double weight) const;

    Target target_;
    std::vector<Contribution> layers_;
};

}  // namespace galley::pipeline::fbx
