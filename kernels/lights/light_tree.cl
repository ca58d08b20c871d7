// Many-light sampling: stochastic traversal of a light BVH by estimated importance (Conty and Kulla 2018).
#include "util/sampler.cl"

// The point that lights are sampled for.
typedef struct {
  float3 position;
  float3 normal;  // Zero if light from any side counts.
} Receiver;

// An estimate of a node's unoccluded contribution; zero only if all its lights are below the horizon.
INLINE float light_importance(const global LightNode* node, Receiver receiver, bool is_distant) {
  const float4 sphere = node->sphere;
  const float3 offset = is_distant ? sphere.xyz : sphere.xyz - receiver.position;
  const float inv_distance = is_distant ? 1 : fast_rsqrt(max(max(dot3(offset, offset), square(sphere.w)), 1e-24f));
  const float cosine = saturate((dot3(receiver.normal, offset) + sphere.w) * inv_distance);
  return node->power * square(inv_distance) * (max_abs(receiver.normal) > 0 ? cosine : 1);
}

INLINE float first_child_probability(const global LightNode* children, Receiver receiver, bool is_distant) {
  const float first = light_importance(children, receiver, is_distant),
              both = first + light_importance(children + 1, receiver, is_distant);
  return first == both ? 1 : fast_div(first, both);
}

typedef struct {
  uint light;
  float probability;
} SampledLight;

INLINE SampledLight sample_light_tree(const global LightNode* nodes, uint tree, Receiver receiver, float u) {
  SampledLight pick = {nodes[tree].ref, 1};
  while (pick.light < LIGHT_LEAF) {
    const float probability = first_child_probability(nodes + pick.light, receiver, tree == DISTANT_LIGHT_TREE);
    const bool first = choose_and_remap(probability, &u);
    pick.probability *= first ? probability : 1 - probability;
    pick.light = nodes[pick.light + !first].ref;
  }
  pick.light -= LIGHT_LEAF;
  return pick;
}

// The probability that `sample_light_tree` returns the leaf of that order.
INLINE float light_tree_pmf(const global LightNode* nodes, uint tree, Receiver receiver, uint leaf_index) {
  float product = 1;
  for (uint ref = nodes[tree].ref; ref < LIGHT_LEAF;) {
    const float probability = first_child_probability(nodes + ref, receiver, tree == DISTANT_LIGHT_TREE);
    const bool first = leaf_index < nodes[ref].leaf_end;
    product *= first ? probability : 1 - probability;
    ref = nodes[ref + !first].ref;
  }
  return product;
}
