#include "resample.hpp"

#include <galley/pipeline/parallel.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace galley::pipeline::texture {

namespace {

struct Tap {
    std::uint32_t source = 0;
    float weight = 0;
};

/// Which source texels make each texel along one side.
class Taps {
public:
    Taps(std::uint32_t from, std::uint32_t to) {
        starts_.reserve(to + 1);
        taps_.reserve(from + 2 * to);
        for (std::uint32_t index = 0; index < to; ++index) {
            starts_.push_back(taps_.size());
            if (to <= from) {
                add_covered(index, from, to);
            } else {
                add_neighbours(index, from, to);
            }
        }
        starts_.push_back(taps_.size());
    }

    std::span<const Tap> operator[](std::size_t index) const {
        return std::span(taps_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
    }

private:
    /// Measures in units of which a source texel spans `to` and a new texel `from`.
    void add_covered(std::uint32_t index, std::uint32_t from, std::uint32_t to) {
        const std::uint32_t begin = index * from;
        const std::uint32_t end = begin + from;
        for (std::uint32_t source = begin / to; source * to < end; ++source) {
            const std::uint32_t overlap =
                std::min(end, (source + 1) * to) - std::max(begin, source * to);
            taps_.push_back({source, static_cast<float>(overlap) / from});
        }
    }

    void add_neighbours(std::uint32_t index, std::uint32_t from, std::uint32_t to) {
        const double centre = std::clamp((index + 0.5) * from / to - 0.5, 0.0, from - 1.0);
        const auto before = static_cast<std::uint32_t>(centre);
        const auto share = static_cast<float>(centre - before);
        taps_.push_back({before, 1 - share});
        taps_.push_back({std::min(before + 1, from - 1), share});
    }

    std::vector<std::uint32_t> starts_;
    std::vector<Tap> taps_;
};

/// What a texel of no opacity counts for, so that colour survives where nothing is visible.
/// Each format that is stored rounds it to 0.
constexpr float hidden_weight = 1e-8F;

Texel weigh_by_alpha(Texel texel) {
    const float weight = std::max(texel[3], hidden_weight);
    texel[3] = 1;
    return texel * weight;
}

Texel unweigh(Texel sum) {
    Texel texel = sum / sum[3];
    texel[3] = sum[3];
    return texel;
}

Texel to_unit_normal(Texel texel) {
    const Texel vector = texel * 2 - 1;
    const Texel squares = vector * vector;
    const float length = std::sqrt(squares[0] + squares[1] + squares[2]);
    // A little over the middle, so that 0 is always stored as 128 and never as 127.
    constexpr float zero = 0.500002F;
    // Directions that cancel out, to within what 8 bits can tell, leave a flat surface.
    constexpr float shortest = 0.01F;
    Texel unit = length < shortest ? Texel{zero, zero, 1, 0} : vector * (0.5F / length) + zero;
    unit[3] = texel[3];
    return unit;
}

template <Blend blend>
Texel to_addend(Texel texel) {
    return blend == Blend::by_alpha ? weigh_by_alpha(texel) : texel;
}

template <Blend blend>
Texel from_mean(Texel mean) {
    if constexpr (blend == Blend::by_alpha) return unweigh(mean);
    return blend == Blend::normals ? to_unit_normal(mean) : mean;
}

/// Most mips are exactly half of the one above, and need no taps.
template <Blend blend>
void halve_rows(const Picture& from, const Picture& to, std::size_t top, std::size_t end) {
    Array<Texel> upper(from.width);
    Array<Texel> lower(from.width);
    for (std::size_t y = top; y < end; ++y) {
        from.load_row(2 * y, upper);
        from.load_row(2 * y + 1, lower);
        const auto column = [&](std::size_t x) {
            return to_addend<blend>(upper[x]) + to_addend<blend>(lower[x]);
        };
        for (std::size_t x = 0; x < to.width; ++x)
            upper[x] = from_mean<blend>((column(2 * x) + column(2 * x + 1)) * 0.25F);
        to.store_row(y, std::span(upper).first(to.width));
    }
}

/// Makes the rows of one task.
template <Blend blend>
void resample_rows(const Picture& from, const Picture& to, const Taps& across, const Taps& down,
                   std::size_t top, std::size_t end) {
    if (from.width == 2 * to.width && from.height == 2 * to.height) {
        return halve_rows<blend>(from, to, top, end);
    }
    Array<Texel> loaded(from.width);
    Array<Texel> column_sums(from.width, Texel{});
    Array<Texel> row(to.width);
    for (std::size_t y = top; y < end; ++y) {
        std::ranges::fill(column_sums, Texel{});
        for (const Tap tap : down[y]) {
            from.load_row(tap.source, loaded);
            for (std::size_t x = 0; x < loaded.size(); ++x) {
                column_sums[x] += to_addend<blend>(loaded[x]) * tap.weight;
            }
        }
        for (std::size_t x = 0; x < row.size(); ++x) {
            Texel sum{};
            for (const Tap tap : across[x]) sum += column_sums[tap.source] * tap.weight;
            row[x] = from_mean<blend>(sum);
        }
        to.store_row(y, row);
    }
}

}  // namespace

void resample(const Picture& from, const Picture& to, Blend blend) {
    const Taps across(from.width, to.width);
    const Taps down(from.height, to.height);
    const std::size_t texels_per_row = std::max(from.width, to.width) * down[0].size();
    const std::size_t rows_per_task = range_count(texels_per_task, texels_per_row);
    parallel_ranges(to.height, rows_per_task, [&](std::size_t top, std::size_t end) {
        switch (blend) {
            case Blend::plain: return resample_rows<Blend::plain>(from, to, across, down, top, end);
            case Blend::by_alpha:
                return resample_rows<Blend::by_alpha>(from, to, across, down, top, end);
            case Blend::normals:
                return resample_rows<Blend::normals>(from, to, across, down, top, end);
        }
    });
}

}  // namespace galley::pipeline::texture
