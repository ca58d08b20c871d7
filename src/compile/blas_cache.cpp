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
  std::vector<MeshPtr> meshes;

 private:
  void add(const Node& node) {
    hash = hash_values(hash_shape(node.shape, hash), node.children.size());
    if (const auto* mesh = std::get_if<MeshPtr>(&node.shape))
      hash = hash_values(hash, reinterpret_cast<std::uintptr_t>(meshes.emplace_back(*mesh).get()));
    for (const auto& part : node.part_materials) hash = hash_values(hash, part ? number_of(*part) : NO_INDEX);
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
  require_leaves_fit(offsets.triangles += blas.triangle_count());
  require_leaves_fit(offsets.cells += next_index(blas.cells));
  offsets.nodes += next_index(blas.nodes);
  offsets.steps += next_index(blas.steps);
  offsets.surfaces += next_index(blas.surfaces);
  offsets.frames += next_index(blas.frames);
  offsets.motions += next_index(blas.motions);
}

void append(const BlasCache::Slot& blas, CompiledScene& compiled) {
  compiled.nodes.append(member_of(blas, blas->nodes));
  compiled.triangles.append(blas->triangles);
  compiled.face_materials.append(member_of(blas, blas->face_materials), blas->offsets.triangles);
  compiled.vertex_uvs.append(blas->vertex_uvs, size_t{3} * blas->offsets.triangles);
  compiled.vertex_colors.append(blas->vertex_colors, size_t{3} * blas->offsets.triangles);
  compiled.cells.append(member_of(blas, blas->cells));
  compiled.steps.append(member_of(blas, blas->steps));
  compiled.surfaces.append(member_of(blas, blas->surfaces));
  compiled.frames.append(member_of(blas, blas->frames));
  compiled.surface_kinds |= blas->surface_kinds;
  std::ranges::copy(blas->motions, std::back_inserter(compiled.motions));
  std::ranges::copy(blas->animated_surfaces, std::back_inserter(compiled.animated_surfaces));
}

}  // namespace

BlasCache::BlasCache(const BlasCache* previous) : previous_(previous) {
  if (previous != nullptr) meshes_ = previous->meshes_;
  std::erase_if(meshes_, [](const auto& entry) { return entry.first.expired(); });
  for (auto& [mesh, entry] : meshes_) entry.usual.is_used = entry.unsplit.is_used = false;
}

const BlasCache::Slot& BlasCache::blas_of(const MeshPtr& mesh, bool may_split, const std::stop_token& stop) {
  auto& entry = meshes_[mesh];
  const bool usual_will_do = may_split || (entry.usual.blas && !entry.usual.blas->has_splits);
  auto& [blas, is_used] = usual_will_do ? entry.usual : entry.unsplit;
  if (!blas) blas = std::make_shared<Blas>(build_blas(*mesh, may_split, stop));
  if (!std::exchange(is_used, true)) used_.push_back(&blas);
  return blas;
}

const BlasCache::Slot& BlasCache::blas_of(const Node& solid, Inherited inherited, const std::stop_token& stop) {
  const SolidHasher hasher(solid, inherited);
  const SolidKey key(hasher.hash, hasher.materials);
  auto& slot = solids_[key];
  if (slot) return slot;
  slot = reuse(key);
  if (!slot) {
    slot = std::make_shared<Blas>(build_blas(solid, inherited, stop));
    slot->hashed_meshes = hasher.meshes;
  }
  used_.push_back(&slot);
  if (slot->cells.empty()) return slot;
  for (const auto& [surface, mesh, materials, is_rounded] : slot->meshes) {
    // A cell goes by the nearest triangle, so it needs the mesh without the faces that are inside its own shells.
    const Node alone{.shape = mesh, .part_materials = {materials.begin(), materials.end()}};
    operands_.push_back({&slot, surface, &blas_of(alone, {.rounded_to_six_digits = is_rounded}, stop)});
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

void BlasCache::link(CompiledScene& compiled) {
  std::ranges::stable_sort(used_, std::greater(),
                           [](const Slot* slot) { return (*slot)->triangle_count() + (*slot)->cells.size(); });
  Blas::Offsets next{.surfaces = next_index(compiled.surfaces), .motions = next_index(compiled.motions)};
  for (Slot* slot : used_) {
    const auto offsets = next;
    advance(next, **slot);
    // Only a change to the arrays that it uses relocates it.
    auto own = (*slot)->cells.empty() ? Blas::Offsets{offsets.nodes} : offsets;
    own.triangles = (*slot)->triangles ? offsets.triangles : 0;
    if ((*slot)->offsets != own) writable(*slot).relocate(own);
  }
  for (const auto& [solid, surface, mesh] : std::exchange(operands_, {})) {
    if (std::bit_cast<gpu::NodeRef>((*solid)->surfaces[surface].shape.x) != (*mesh)->root)
      writable(*solid).surfaces[surface].shape.x = std::bit_cast<float>((*mesh)->root);
  }
  for (Slot* slot : std::exchange(used_, {})) append(*slot, compiled);
  previous_ = nullptr;
}

}  // namespace kerf
