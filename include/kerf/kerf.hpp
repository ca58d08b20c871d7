/// The whole library:
///
///     const auto scene = kerf::load_scene("scenes/cornell.json");
///     kerf::save_picture(kerf::render(*scene, {.size = {640, 480}, .samples = 64}), "cornell.png");
#pragma once

#include "kerf/cast.hpp"
#include "kerf/check.hpp"
#include "kerf/device.hpp"
#include "kerf/error.hpp"
#include "kerf/photons.hpp"
#include "kerf/picture.hpp"
#include "kerf/ray_caster.hpp"
#include "kerf/render.hpp"
#include "kerf/scene.hpp"
#include "kerf/session.hpp"
