#include "core/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void scene_transform(const FrameParameters *layout, float matrix[4]) {
    double shorter = MIN(layout->drawn.width, layout->drawn.height);
    double x = shorter / layout->drawn.width, y = shorter / layout->drawn.height;
    double cosine = cos(layout->angle), sine = sin(layout->angle);
    matrix[0] = (float)(x * cosine);
    matrix[1] = (float)(-x * sine);
    matrix[2] = (float)(y * sine);
    matrix[3] = (float)(y * cosine);
}

SceneConstants scene_get_constants(const FrameParameters *parameters) {
    SceneConstants constants = {.clock = {(float)parameters->time}};
    scene_transform(parameters, constants.transform);
    return constants;
}

bool scene_set_vertices(Scene *scene, const Vertex *vertices, int count, Error *error) {
    Vertex *copy = malloc(sizeof(Vertex) * (size_t)MAX(count, 1));
    if (!copy) return fail(error, "no memory for %d vertices", count);
    memcpy(copy, vertices, sizeof(Vertex) * (size_t)count);
    free(scene->vertices);
    scene->vertices = copy;
    scene->vertex_count = count;
    return true;
}
