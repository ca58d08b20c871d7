// Picks one of any number of lights, by walking down a tree towards those that promise the most (Conty and Kulla 2018).
#include "util/sampler.cl"

// A point that light may arrive at.
typedef struct {
  float3 position;
  float3 normal;  // Zero if light from any side counts.
} Receiver;

// What a node's lights would give with nothing in the way; zero only if they are all below the horizon.
INLINE float promise_of(const global LightNode* node, Receiver receiver, bool is_far) {
  const float4 sphere = node->sphere;
  const float3 offset = is_far ? sphere.xyz : sphere.xyz - receiver.position;
  const float nearness = is_far ? 1 : inverse_root(max(max(dot3(offset, offset), square(sphere.w)), 1e-24f));
  const float cosine = saturate((dot3(receiver.normal, offset) + sphere.w) * nearness);
  return node->power * square(nearness) * (magnitude(receiver.normal) > 0 ? cosine : 1);
}

INLINE float first_childs_chance(const global LightNode* children, Receiver receiver, bool is_far) {
  const float first = promise_of(children, receiver, is_far), both = first + promise_of(children + 1, receiver, is_far);
  return first == both ? 1 : quotient(first, both);
}

typedef struct {
  uint light;
  float chance;
} LightPick;

INLINE LightPick pick_in_tree(const global LightNode* nodes, uint tree, Receiver receiver, float u) {
  LightPick pick = {nodes[tree].link, 1};
  while (pick.light < LIGHT_LEAF) {
    const float chance = first_childs_chance(nodes + pick.light, receiver, tree == SUN_TREE);
    const bool first = happens(chance, &u);
    pick.chance *= first ? chance : 1 - chance;
    pick.light = nodes[pick.light + !first].link;
  }
  pick.light -= LIGHT_LEAF;
  return pick;
}

// The chance that `pick_in_tree` ends at the leaf of that order.
INLINE float chance_in_tree(const global LightNode* nodes, uint tree, Receiver receiver, uint order) {
  float product = 1;
  for (uint link = nodes[tree].link; link < LIGHT_LEAF;) {
    const float chance = first_childs_chance(nodes + link, receiver, tree == SUN_TREE);
    const bool first = order < nodes[link].end_order;
    product *= first ? chance : 1 - chance;
    link = nodes[link + !first].link;
  }
  return product;
}
