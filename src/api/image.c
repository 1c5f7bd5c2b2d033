// Images: capturing, reading, judging and storing them.
#include "api/modules.h"

#include "core/band.h"
#include "core/mask.h"
#include "core/picture.h"
#include "core/swaplab_stamp.h"
#include "core/verdict.h"
#include "win/compositor.h"
#include "win/occlusion.h"
#include "win/png.h"

#include <math.h>
#include <string.h>

static const char image_class[] = "swaplab.native.image";

typedef struct {
    Image image;
    double scale; // by which the compositor stretched the captured window
} ScaledImage;

static Image *push_scaled_image(lua_State *L, double scale) {
    ScaledImage *scaled = push_object(L, image_class, sizeof(ScaledImage));
    scaled->scale = scale;
    return &scaled->image;
}

static Image *push_image(lua_State *L) {
    return push_scaled_image(L, 1);
}

static Image *check_image(lua_State *L, int index) {
    Image *image = luaL_checkudata(L, index, image_class);
    luaL_argcheck(L, image->pixels, index, "the image has been freed");
    return image;
}

static double check_scale(lua_State *L, int index) {
    return ((const ScaledImage *)check_image(L, index))->scale;
}

static Size scale_size(Size size, double scale) {
    return (Size){(int)ceil(size.width * scale), (int)ceil(size.height * scale)};
}

// Lua cannot see the pixels' memory, so it is told to collect as if it had allocated them.
static int push_filled(lua_State *L, const Image *image, bool filled, const Error *error) {
    if (!filled) return push_outcome(L, false, error);
    size_t kilobytes = (size_t)image->size.width * (size_t)image->size.height * sizeof(Pixel) / 1024;
    lua_gc(L, LUA_GCSTEP, (int)kilobytes);
    return 1;
}

// Takes a window's handle, whether this is for a check, and at most how much of it to read, in the pixels that it
// draws. A check frees the image itself, does not look at what swaplab's other windows cover, and is also told how many
// pixels the window's children do.
static int capture_screen(lua_State *L) {
    const Host *host = check_host(L);
    luaL_checktype(L, 2, LUA_TLIGHTUSERDATA);
    HWND window = lua_touserdata(L, 2);
    bool for_check = lua_toboolean(L, 3);
    double scale = compositor_get_scale(window);
    Size limit = lua_isnoneornil(L, 4) ? (Size){MAX_SIDE, MAX_SIDE} : scale_size(check_size(L, 4), MAX(scale, 1));
    Image *image = push_scaled_image(L, scale);
    Error error;
    if (!screen_capture(window, limit, image, &error)) return push_outcome(L, false, &error);
    if (!for_check) return push_filled(L, image, true, &error);
    lua_pushinteger(L, (lua_Integer)occlusion_mask_image(image, window, &host->context.window_thread));
    return 2;
}

static int request_readback(lua_State *L) {
    check_open_viewport(L)->readback.requested = lua_toboolean(L, 2);
    return 0;
}

// Returns nothing until the capture has arrived.
static int take_readback(lua_State *L) {
    Viewport *viewport = check_open_viewport(L);
    if (!viewport_is_readback_ready(viewport)) return 0;
    Image *image = push_image(L);
    Error error;
    return push_filled(L, image, viewport_take_readback(viewport, image, &error), &error);
}

static int load_png(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    Image *image = push_image(L);
    Error error;
    return push_filled(L, image, png_load(image, path, &error), &error);
}

static int get_size(lua_State *L) {
    const Image *image = check_image(L, 1);
    lua_pushinteger(L, image->size.width);
    lua_pushinteger(L, image->size.height);
    return 2;
}

static int get_pixel(lua_State *L) {
    const Image *image = check_image(L, 1);
    const Pixel *found =
        image_at(image, check_int(L, 2, 0, image->size.width - 1), check_int(L, 3, 0, image->size.height - 1));
    lua_pushinteger(L, found->r);
    lua_pushinteger(L, found->g);
    lua_pushinteger(L, found->b);
    lua_pushboolean(L, found->a);
    return 4;
}

static int get_scale(lua_State *L) {
    lua_pushnumber(L, check_scale(L, 1));
    return 1;
}

// The size that a stamp has in this image.
static int get_stamp_size(lua_State *L) {
    Size size = scale_size((Size){SWAPLAB_STAMP_WIDTH, SWAPLAB_STAMP_HEIGHT}, check_scale(L, 1));
    lua_pushinteger(L, size.width);
    lua_pushinteger(L, size.height);
    return 2;
}

// Returns the stamp's width, height and frame number, and the scale at which it was read.
static int read_stamp(lua_State *L) {
    const Image *image = check_image(L, 1);
    double scale = check_scale(L, 1);
    Stamp found;
    if (!stamp_read(image, scale, scale, &found)) {
        scale = 1; // exclusive fullscreen bypasses the compositor
        if (!stamp_read(image, scale, scale, &found)) return 0;
    }
    lua_pushinteger(L, found.size.width);
    lua_pushinteger(L, found.size.height);
    lua_pushinteger(L, found.frame);
    lua_pushnumber(L, scale);
    return 4;
}

static int save_png(lua_State *L) {
    Error error;
    return push_outcome(L, png_save(check_image(L, 1), luaL_checkstring(L, 2), &error), &error);
}

// Whether an image shows the last presented frame. Also takes whether to mark it, and whether the stack stretches.
static int check_picture(lua_State *L) {
    const Viewport *viewport = check_open_viewport(L);
    // Offscreen, it is the last one that was read back.
    FrameParameters frame = viewport->context->headless ? viewport->readback.parameters : viewport->presented;
    frame.stretched &= lua_toboolean(L, 4);
    Error error;
    bool matches = size_empty(frame.drawn) ? fail(&error, "no frame has been presented")
                                           : picture_check(check_image(L, 2), &viewport->content.scene, &frame,
                                                           lua_toboolean(L, 3), &error);
    return push_outcome(L, matches, &error);
}

// Takes the size that a frame was drawn for, the window's, and whether the chain stretches.
static int describe_size_mismatch(lua_State *L) {
    Error error;
    verdict_fail_size(&error, (Size){check_int(L, 1, 0, UINT16_MAX), check_int(L, 2, 0, UINT16_MAX)}, check_size(L, 3),
                      lua_toboolean(L, 5));
    lua_pushstring(L, error.text);
    return 1;
}

static int is_blank(lua_State *L) {
    lua_pushboolean(L, image_is_uniform(check_image(L, 1)));
    return 1;
}

// Takes the size of a top-left corner to leave out, and optionally a colour as 0xRRGGBB with a tolerance. Returns the
// colour, x and y of the first visible pixel that has another colour, or nil.
static int find_other_color(lua_State *L) {
    const Image *image = check_image(L, 1);
    bool has_color = !lua_isnoneornil(L, 4);
    int rgb = has_color ? check_int(L, 4, 0, 0xFFFFFF) : 0;
    Pixel color = {(uint8_t)rgb, (uint8_t)(rgb >> 8), (uint8_t)(rgb >> 16), 255};
    const Pixel *found =
        image_find_other_color(image, check_size(L, 2), color, has_color ? check_int(L, 5, 0, 255) : -1);
    if (!found) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushinteger(L, found->r << 16 | found->g << 8 | found->b);
    lua_pushinteger(L, (found - image->pixels) % image->size.width);
    lua_pushinteger(L, (found - image->pixels) / image->size.width);
    return 3;
}

static int copy_image(lua_State *L) {
    const Image *image = check_image(L, 1);
    Image *copy = push_scaled_image(L, check_scale(L, 1));
    Error error;
    bool created = image_create(copy, image->size, &error);
    if (created)
        memcpy(copy->pixels, image->pixels, (size_t)image->size.width * (size_t)image->size.height * sizeof(Pixel));
    return push_filled(L, copy, created, &error);
}

static int has_band(lua_State *L) {
    lua_pushboolean(L, picture_has_band(check_image(L, 1), check_size(L, 2)));
    return 1;
}

// Returns the width and height of the painted area and the band's red, green and blue, or nothing without a band.
static int find_painted_size(lua_State *L) {
    Size painted_size;
    Pixel band_color;
    if (!picture_find_painted_size(check_image(L, 1), &painted_size, &band_color)) return 0;
    const int results[] = {painted_size.width, painted_size.height, band_color.r, band_color.g, band_color.b};
    for (int i = 0; i < COUNT_OF(results); i++)
        lua_pushinteger(L, results[i]);
    return COUNT_OF(results);
}

static int count_visible(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)image_count_visible(check_image(L, 1)));
    return 1;
}

// Counts the unseen pixels. Takes the margins to leave out, along the edges and at the corners.
static int count_hidden(lua_State *L) {
    const Image *image = check_image(L, 1);
    int edge_margin = check_int(L, 2, 0, MAX_SIDE), corner_margin = check_int(L, 3, 0, MAX_SIDE);
    lua_Integer hidden_count = 0;
    for (int y = edge_margin; y < image->size.height - edge_margin; y++) {
        int margin = MIN(y, image->size.height - 1 - y) < corner_margin ? corner_margin : edge_margin;
        for (int x = margin; x < image->size.width - margin; x++)
            hidden_count += !image_at(image, x, y)->a;
    }
    lua_pushinteger(L, hidden_count);
    return 1;
}

// Returns a copy of the first image with the differences marked, and the numbers of compared and of differing pixels.
static int compare_images(lua_State *L) {
    const Image *a = check_image(L, 1), *b = check_image(L, 2);
    int tolerance = check_int(L, 3, 0, 255);
    luaL_argcheck(L, size_equal(a->size, b->size), 2, "the sizes differ");
    Image *marks = push_image(L);
    Error error;
    if (!image_create(marks, a->size, &error)) return push_outcome(L, false, &error);
    Comparison comparison = image_compare(a, b, tolerance, marks);
    lua_pushinteger(L, (lua_Integer)comparison.compared_count);
    lua_pushinteger(L, (lua_Integer)comparison.differing_count);
    return 3;
}

// Leaves the top-left corner out of comparisons.
static int ignore_corner(lua_State *L) {
    Size corner = check_size(L, 2);
    image_mask_area(check_image(L, 1), (Bounds){0, 0, corner.width, corner.height});
    return 0;
}

static int free_image(lua_State *L) {
    image_free(luaL_checkudata(L, 1, image_class));
    return 0;
}

int open_image(lua_State *L) {
    static const luaL_Reg methods[] = {{"size", get_size},
                                       {"pixel", get_pixel},
                                       {"stamp", read_stamp},
                                       {"get_scale", get_scale},
                                       {"get_stamp_size", get_stamp_size},
                                       {"count_hidden", count_hidden},
                                       {"save", save_png},
                                       {"is_blank", is_blank},
                                       {"find_other_color", find_other_color},
                                       {"copy", copy_image},
                                       {"has_band", has_band},
                                       {"find_painted_size", find_painted_size},
                                       {"count_visible", count_visible},
                                       {"compare", compare_images},
                                       {"ignore_corner", ignore_corner},
                                       {"free", free_image},
                                       {"__close", free_image},
                                       {"__gc", free_image},
                                       {NULL, NULL}};
    static const luaL_Reg host_methods[] = {{"capture_screen", capture_screen}, {NULL, NULL}};
    static const luaL_Reg viewport_methods[] = {{"request_readback", request_readback},
                                                {"take_readback", take_readback},
                                                {"check_picture", check_picture},
                                                {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"from_file", load_png}, {"describe_size_mismatch", describe_size_mismatch}, {NULL, NULL}};
    define_class(L, image_class, methods);
    define_class(L, host_class, host_methods);
    define_class(L, viewport_class, viewport_methods);
    luaL_newlib(L, functions);
    set_integer(L, "stamp_width", SWAPLAB_STAMP_WIDTH);
    set_integer(L, "stamp_height", SWAPLAB_STAMP_HEIGHT);
    set_integer(L, "stamp_cell", SWAPLAB_STAMP_CELL);
    lua_newtable(L);
    set_string(L, "unreadable", VERDICT_UNREADABLE);
    set_string(L, "frozen", VERDICT_FROZEN);
    set_string(L, "stale_size", VERDICT_STALE_SIZE);
    lua_setfield(L, -2, "verdicts");
    return 1;
}
