#include "compile/blas_cache.hpp"

#include <bit>
#include <unordered_map>

#include "bvh/builder.hpp"
#include "compile/compiled_scene.hpp"
#include "util/fail.hpp"
#include "util/hash.hpp"

namespace kerf {
namespace {

/// Hashes all that a solid's BLAS depends on. Its root's transform, spin and material belong to its instance.
class SolidHasher {
 public:
  SolidHasher(const Node& root, Inherited inherited) {
    hash = hash_values(0, number_of(inherited.material), inherited.rounded_to_six_digits);
    add(root);
  }

  std::uint64_t hash;
  std::vector<MaterialId> materials;

 private:
  void add(const Node& node) {
    hash = hash_values(hash_shape(node.shape, hash), node.children.size());
    if (const auto* mesh = std::get_if<MeshPtr>(&node.shape))
      hash = hash_values(hash, reinterpret_cast<std::uintptr_t>(mesh->get()));
    for (const auto& child : node.children) {
      add_attributes(*child);
      add(*child);
    }
  }

  [[gnu::noinline]] void add_attributes(const Node& node) {
    hash = hash_values(hash, node.transform, node.material ? number_of(*node.material) : NO_INDEX,
                       node.rounded_to_six_digits);
    if (node.spin) hash = hash_values(hash, *node.spin);
  }

  std::uint32_t number_of(MaterialId material) {
    const auto [entry, is_new] = numbers_.try_emplace(material, next_index(materials));
    if (is_new) materials.push_back(material);
    return entry->second;
  }

  std::unordered_map<MaterialId, std::uint32_t> numbers_;
};

/// Copy on write: an earlier version of the scene may still be in use.
Blas& writable(BlasCache::Slot& slot) {
  if (slot.use_count() > 1) slot = std::make_shared<Blas>(*slot);
  return *slot;
}

void advance(Blas::Offsets& offsets, const Blas& blas) {
  // A decision step names a surface by its offset in bytes.
  constexpr size_t kMaxSurfaces = NO_INDEX / sizeof(gpu::Surface);
  if (offsets.surfaces + blas.surfaces.size() > kMaxSurfaces)
    fail("the scene is too large: it has more than {} surfaces", kMaxSurfaces);
  require_leaves_fit((blas.triangles ? offsets.triangles : offsets.cells) += blas.leaf_count());
  offsets.nodes += next_index(blas.nodes);
  offsets.steps += next_index(blas.steps);
  offsets.surfaces += next_index(blas.surfaces);
  offsets.frames += next_index(blas.frames);
  offsets.motions += next_index(blas.motions);
}

void append(const BlasCache::Slot& blas, CompiledScene& compiled) {
  compiled.nodes.append(member_of(blas, blas->nodes));
  compiled.triangles.append(blas->triangles);
  compiled.vertex_uvs.append(blas->vertex_uvs, size_t{3} * blas->offsets.triangles);
  compiled.vertex_colors.append(blas->vertex_colors, size_t{3} * blas->offsets.triangles);
  compiled.cells.append(member_of(blas, blas->cells));
  compiled.steps.append(member_of(blas, blas->steps));
  compiled.surfaces.append(member_of(blas, blas->surfaces));
  compiled.frames.append(member_of(blas, blas->frames));
  std::ranges::copy(blas->motions, std::back_inserter(compiled.motions));
  std::ranges::copy(blas->animated_surfaces, std::back_inserter(compiled.animated_surfaces));
}

}  // namespace

BlasCache::BlasCache(const BlasCache* previous) : previous_(previous) {
  if (previous != nullptr) meshes_ = previous->meshes_;
  std::erase_if(meshes_, [](const auto& entry) { return entry.first.expired(); });
  for (auto& [mesh, entry] : meshes_) entry.is_used = false;
}

const BlasCache::Slot& BlasCache::blas_of(const MeshPtr& mesh, const std::stop_token& stop) {
  auto& entry = meshes_[mesh];
  if (!entry.blas) entry.blas = std::make_shared<Blas>(build_blas(*mesh, stop));
  if (!std::exchange(entry.is_used, true)) used_.push_back(&entry.blas);
  return entry.blas;
}

const BlasCache::Slot& BlasCache::blas_of(const Node& solid, Inherited inherited, const std::stop_token& stop) {
  const SolidHasher hasher(solid, inherited);
  const SolidKey key(hasher.hash, hasher.materials);
  auto& slot = solids_[key];
  if (slot) return slot;
  slot = reuse(key);
  if (!slot) slot = std::make_shared<Blas>(build_blas(solid, inherited, stop));
  used_.push_back(&slot);
  for (const auto& operand : slot->meshes) {
    if (!std::exchange(meshes_[operand.mesh].is_known_closed, true)) require_closed(*operand.mesh);
    blas_of(operand.mesh, stop);
  }
  return slot;
}

/// The previous version's BLAS of that geometry, even if its materials were others; or null.
BlasCache::Slot BlasCache::reuse(const SolidKey& key) const {
  if (previous_ == nullptr) return nullptr;
  const auto& solids = previous_->solids_;
  if (const auto same = solids.find(key); same != solids.end()) return same->second;
  const auto alike = solids.lower_bound({key.first, {}});
  if (alike == solids.end() || alike->first.first != key.first) return nullptr;
  std::map<MaterialId, MaterialId> replacements;
  for (size_t i = 0; i < key.second.size(); ++i) replacements[alike->first.second.at(i)] = key.second[i];
  auto copy = std::make_shared<Blas>(*alike->second);
  copy->remap_materials(replacements);
  return copy;
}

bool BlasCache::is_thin(const MeshPtr& mesh) {
  auto& known = meshes_[mesh].is_thin;
  return known ? *known : known.emplace(is_thin_surface(*mesh));
}

bool BlasCache::is_inside_out(const MeshPtr& mesh) {
  auto& known = meshes_[mesh].is_inside_out;
  return known ? *known : known.emplace(signed_volume(*mesh) < 0);
}

void BlasCache::link_operands(Slot& solid) {
  for (size_t i = 0; i < solid->meshes.size(); ++i) {
    const auto [surface, mesh] = solid->meshes[i];
    const auto root = meshes_[mesh].blas->root;
    const auto& shape = solid->surfaces[surface].shape;
    if (shape.y != 0 && std::bit_cast<gpu::NodeRef>(shape.x) == root) continue;
    writable(solid).surfaces[surface].shape = {std::bit_cast<float>(root), is_inside_out(mesh) ? -1 : 1, 0, 0};
  }
}

void BlasCache::link(CompiledScene& compiled) {
  std::ranges::stable_sort(used_, std::greater(), [](const Slot* slot) { return (*slot)->leaf_count(); });
  Blas::Offsets next{.surfaces = next_index(compiled.surfaces), .motions = next_index(compiled.motions)};
  for (Slot* slot : used_) {
    const auto offsets = next;
    advance(next, **slot);
    // Meshes and solids use separate arrays, so a change to one kind does not relocate the other.
    const auto own =
        (*slot)->triangles
            ? Blas::Offsets{offsets.nodes, offsets.triangles}
            : Blas::Offsets{offsets.nodes,  0, offsets.cells, offsets.steps, offsets.surfaces, offsets.frames,
                            offsets.motions};
    if ((*slot)->offsets != own) writable(*slot).relocate(own);
  }
  for (Slot* slot : std::exchange(used_, {})) {
    link_operands(*slot);
    append(*slot, compiled);
  }
  previous_ = nullptr;
}

}  // namespace kerf
