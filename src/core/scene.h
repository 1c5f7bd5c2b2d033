// What is drawn, and where it lands.
#pragma once

#include "core/base.h"

enum { MAX_VERTICES = 300000 };

// x and y run from -1 to 1 across the frame's shorter side, y upwards; z from 0 (near) to 1. Colours are sRGB.
typedef struct {
    float position[3], color[3];
} Vertex;

typedef struct {
    float clear[3];
    Vertex *vertices;
    int vertex_count;
    bool has_user_shader;
} Scene;

// One frame: what it was drawn for, and how it is put in the window.
typedef struct {
    uint64_t number;
    Size drawn, buffer;
    double angle, time;
    bool stamped, stretched;
    bool coarse; // HDR10, whose ten bits hold a saturated colour's dark channels less exactly
} FrameParameters;

// The rows of the matrix from a vertex's x and y to clip space.
void scene_transform(const FrameParameters *layout, float matrix[4]);

// The cbuffer in shaders/scene.hlsl.
typedef struct {
    float transform[4], clock[4];
} SceneConstants;

SceneConstants scene_get_constants(const FrameParameters *parameters);

bool scene_set_vertices(Scene *scene, const Vertex *vertices, int count, Error *error);
