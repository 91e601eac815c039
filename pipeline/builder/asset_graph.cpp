#include "builder/asset_graph.hpp"

#include "builder/paths.hpp"

#include <galley/format/asset_name.hpp>
#include <galley/pipeline/parallel.hpp>
#include <galley/pipeline/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace galley::pipeline::builder {

namespace {

using Kind = SourceNode::Kind;

/// A guess at the memory that cooking takes for each byte read. Compressed images take the most.
constexpr std::uint64_t memory_per_source_byte = 24;

bool is_folder(const SourceNode& node) {
    return node.kind == Kind::folder || node.kind == Kind::folder_alias ||
           node.kind == Kind::outside_folder;
}

std::string fault_in_name(const std::string& name) {
    if (to_utf8(name) != name) return "the name is not UTF-8; rename the file";
    if (name.contains('\\')) {
        return "the name has a backslash, which a game would read as a slash; rename the file";
    }
    if (name.size() > format::max_name_size ||
        std::cmp_greater_equal(std::ranges::count(name, '/'), format::max_name_parts)) {
        return fmt::format("a game loads no name of over {} bytes or {} parts; move the file",
                           format::max_name_size, format::max_name_parts);
    }
    if (name.starts_with(".galley/"))
        return "`.galley` is the name of galley's own folder; move the file";
    return "";
}

}  // namespace

std::vector<std::optional<Recipe>> AssetGraph::scan() {
    SourceTree& tree = project_.tree();
    std::vector<SourceNode*> nodes = tree.descendants(tree.root());
    nodes.push_back(&tree.root());
    for (const SourceNode* node : nodes) {
        if (!node->listing_error.empty()) {
            scan_faults_.push_back({Severity::error, node->path, 0, node->listing_error});
        } else if (node->kind == Kind::outside_folder) {
            scan_faults_.push_back({Severity::warning, node->path, 0,
                                    "this link leads outside the root and is not followed; add "
                                    "its target to `search_paths`"});
        }
    }
    std::erase_if(nodes, [](const SourceNode* node) {
        return is_folder(*node) || node->name == settings_file_name;
    });

    std::vector<std::optional<Recipe>> recipes(nodes.size());
    parallel_ranges(nodes.size(), 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            Recipe recipe = plain_recipe(project_.settings(), nodes[i]->name);
            if (!project_.catalog().is_source(recipe.source, recipe.values)) continue;
            nodes[i]->sight();
            recipes[i] = std::move(recipe);
        }
    });
    skipped_ = std::erase_if(recipes, [](const auto& recipe) { return !recipe; });
    return recipes;
}

bool AssetGraph::waits_for_requests(const Recipe& recipe) const {
    const Route route = project_.catalog().route(recipe.source, recipe.values);
    return project_.catalog().declares(route.processor, key::usage) &&
           !recipe.values.contains(key::usage);
}

void AssetGraph::visit_all_sources() {
    std::vector<std::optional<Recipe>> waiting = scan();
    for (std::optional<Recipe>& recipe : waiting) {
        if (!waits_for_requests(*recipe)) add(*std::exchange(recipe, std::nullopt));
    }
    scheduler_.run();
    // A source that was asked for is by now there in each form that is wanted.
    for (std::optional<Recipe>& recipe : waiting) {
        if (recipe && !requested_sources_.contains(recipe->source)) add(std::move(*recipe));
    }
    scheduler_.run();
    sort_and_check_names();
}

void AssetGraph::visit_from(std::vector<Recipe> recipes) {
    for (Recipe& recipe : recipes) add(std::move(recipe));
    scheduler_.run();
    sort_and_check_names();
}

std::uint64_t AssetGraph::expected_memory(const Recipe& recipe, const Bytes* embedded) const {
    std::uint64_t bytes = embedded != nullptr ? embedded->size() : 0;
    if (SourceNode* file = recipe.embedded ? nullptr : project_.tree().find(recipe.source)) {
        bytes = file->sight().stamp.size;
    }
    // A small .gltf may have a large .bin.
    if (earlier_ != nullptr) bytes = std::max(bytes, earlier_->source_bytes(recipe.name));
    constexpr std::uint64_t beyond_any_budget = std::uint64_t{1} << 42U;
    return std::min(bytes, beyond_any_budget) * memory_per_source_byte;
}

void AssetGraph::add(Recipe recipe, Asset* owner, std::shared_ptr<const Bytes> embedded) {
    const std::uint64_t memory = expected_memory(recipe, embedded.get());
    const std::scoped_lock lock(mutex_);
    if (owner != nullptr) requested_sources_.insert(recipe.source);
    if (Asset* known = find(recipe.name)) {
        if (!agree(project_.catalog(), known->recipe, recipe)) {
            known->name_fault =
                fmt::format("two different assets would be named `{}`", recipe.name);
        }
        return;
    }
    Asset& asset = assets_.emplace_back();
    asset.recipe = std::move(recipe);
    asset.owner = owner;
    asset.embedded = std::move(embedded);
    by_name_.emplace(asset.recipe.name, &asset);
    scheduler_.add({memory, asset.embedded != nullptr, [this, &asset] { visit(asset); }});
}

void AssetGraph::visit(Asset& asset) {
    Needs needs = visit_(asset);
    for (const Request& request : needs.requests) {
        add(project_.recipe_for(request), &asset,
            request.embedded ? needs.embedded[*request.embedded] : nullptr);
    }
}

void AssetGraph::sort_and_check_names() {
    sorted_.reserve(assets_.size());
    for (Asset& asset : assets_) {
        sorted_.push_back(&asset);
        if (asset.name_fault.empty()) asset.name_fault = fault_in_name(asset.recipe.name);
    }
    std::ranges::sort(sorted_, listing_order,
                      [](const Asset* asset) -> std::string_view { return asset->recipe.name; });
    for (std::size_t i = 1; i < sorted_.size(); ++i) {
        Asset& first = *sorted_[i - 1];
        Asset& second = *sorted_[i];
        if (std::is_neq(format::compare_names(first.recipe.name, second.recipe.name))) continue;
        first.name_fault = second.name_fault = fmt::format(
            "`{}` and `{}` differ only in letter case, which a game ignores; rename one",
            first.recipe.name, second.recipe.name);
    }
}

std::size_t AssetGraph::size() {
    const std::scoped_lock lock(mutex_);
    return assets_.size();
}

Asset* AssetGraph::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : nullptr;
}

}  // namespace galley::pipeline::builder
