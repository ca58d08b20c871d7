#pragma once

#include "scene/node.hpp"

namespace kerf::modeling {

/// Of a polygon that is within `sagitta` of a circle. A multiple of four, so that it keeps its width along both axes.
int sides_within(double sagitta, double radius);

/// The boundary of a bounded primitive, or of a mesh that has an inside. The facets of a curved surface have their
/// corners on it, and are within `sagitta` of it.
Triangles surface_of_primitive(const Node::Shape& shape, double sagitta);

}  // namespace kerf::modeling
