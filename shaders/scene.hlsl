// Wine 8's compiler has no functions of one's own, no step() and no ?:, hence the macro and its lerp.
#define TO_LINEAR(srgb) lerp(srgb / 12.92, pow((srgb + 0.055) / 1.055, 2.4), saturate((srgb - 0.04045) * 1e6))

cbuffer Frame : register(b0)
{
    float4 transform;
    float4 clock;
};

struct Varying
{
    float4 position : SV_POSITION;
    float3 color : COLOR;
};

Varying vertex_main(float3 position : POSITION, float3 color : COLOR)
{
    Varying result;
    result.position = float4(dot(transform.xy, position.xy), dot(transform.zw, position.xy), position.z, 1.0);
    result.color = color;
    return result;
}

float4 pixel_srgb(Varying input) : SV_TARGET
{
    return float4(input.color, 1.0);
}

float4 pixel_linear(Varying input) : SV_TARGET
{
    float3 srgb = saturate(input.color);
    return float4(TO_LINEAR(srgb), 1.0);
}

// Rec. 2020 primaries and SMPTE ST 2084, with white at 80 nits.
float4 pixel_hdr10(Varying input) : SV_TARGET
{
    float3 srgb = saturate(input.color);
    float3 rgb = TO_LINEAR(srgb);
    float3 wide = float3(dot(float3(0.627404, 0.329283, 0.043313), rgb), dot(float3(0.069097, 0.919540, 0.011362), rgb),
                         dot(float3(0.016391, 0.088013, 0.895595), rgb));
    float3 y = pow(wide * 0.008, 0.1593017578);
    return float4(pow((0.8359375 + 18.8515625 * y) / (1.0 + 18.6875 * y), 78.84375), 1.0);
}
