#include <galley/vertex_declaration.hpp>

#include <algorithm>

namespace galley {

const VertexElement* VertexDeclaration::find(std::string_view name) const noexcept {
    const auto found = std::ranges::find(elements, name, &VertexElement::name);
    return found == elements.end() ? nullptr : &*found;
}

bool VertexDeclaration::is_valid() const noexcept {
    const auto fits = [this](const VertexElement& element) {
        return is_known(element.format) && element.offset % 4 == 0 &&
               std::uint64_t{element.offset} + info(element.format).size() <= stride;
    };
    return !elements.empty() && elements.size() <= 64 && stride % 4 == 0 && stride <= 2048 &&
           std::ranges::all_of(elements, fits);
}

}  // namespace galley
