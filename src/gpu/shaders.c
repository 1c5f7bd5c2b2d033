#include "gpu/shaders.h"

#include "win/com.h"
#include "win/embedded.h"

#include <d3dcompiler.h>
#include <string.h>

static const struct {
    const char *file, *entry_point, *profile;
} sources[SHADER_COUNT] = {
    {"shaders/scene.hlsl", "vertex_main", "vs_5_0"},  {"shaders/scene.hlsl", "pixel_srgb", "ps_5_0"},
    {"shaders/scene.hlsl", "pixel_linear", "ps_5_0"}, {"shaders/scene.hlsl", "pixel_hdr10", "ps_5_0"},
    {"shaders/load.hlsl", "vertex_main", "vs_5_0"},   {"shaders/load.hlsl", "pixel_main", "ps_5_0"},
    {"shaders/patch.hlsl", "pixel_main", "ps_5_0"}};

static ID3DBlob *built_in_code[SHADER_COUNT];

static ID3DBlob *compile(Bytecode source, const char *name, const char *entry_point, const char *profile,
                         Error *error) {
    ID3DBlob *code = NULL, *messages = NULL;
    HRESULT result =
        D3DCompile(source.bytes, source.size, name, NULL, NULL, entry_point, profile, 0, 0, &code, &messages);
    if (FAILED(result) && messages) {
        fail(error, "%.*s", (int)ID3D10Blob_GetBufferSize(messages),
             (const char *)ID3D10Blob_GetBufferPointer(messages));
    } else if (FAILED(result)) {
        fail(error, "%s does not compile (%s)", name, result_name(result));
    }
    RELEASE(messages);
    return SUCCEEDED(result) ? code : NULL;
}

bool shaders_set_user_source(Shaders *shaders, const char *source, const char *name, Error *error) {
    ID3DBlob *code = source ? compile((Bytecode){source, strlen(source)}, name, "main", "ps_5_0", error) : NULL;
    if (source && !code) return false;
    shaders->version += code || shaders->user_code;
    shaders_free(shaders);
    shaders->user_code = code;
    return true;
}

void shaders_free(Shaders *shaders) {
    RELEASE(shaders->user_code);
}

Result shaders_get_bytecode(const Shaders *shaders, Shader shader, Bytecode *bytecode) {
    bool is_replaced = shaders->user_code && shader >= SHADER_SRGB && shader <= SHADER_HDR10;
    if (!is_replaced && !built_in_code[shader]) {
        Bytecode source = {0};
        Error error;
        source.bytes = embedded_file(sources[shader].file, &source.size);
        built_in_code[shader] =
            compile(source, sources[shader].file, sources[shader].entry_point, sources[shader].profile, &error);
        if (!built_in_code[shader]) log_note("%s", error.text);
    }
    ID3DBlob *code = is_replaced ? shaders->user_code : built_in_code[shader];
    if (!code) return RESULT_FAIL;
    *bytecode = (Bytecode){ID3D10Blob_GetBufferPointer(code), ID3D10Blob_GetBufferSize(code)};
    return RESULT_OK;
}

ColorSpace shaders_get_encoding(const Desc *desc) {
    // An sRGB view takes linear values too.
    return desc->srgb_view || format_remove_srgb(desc->format) != desc->format ? SPACE_SCRGB : desc->color_space;
}

Shader shaders_choose_pixel_shader(const Desc *desc) {
    ColorSpace encoding = shaders_get_encoding(desc);
    return encoding == SPACE_SCRGB ? SHADER_LINEAR : encoding == SPACE_HDR10 ? SHADER_HDR10 : SHADER_SRGB;
}
