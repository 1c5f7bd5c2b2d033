// Copies a texture to a rectangle of a multisampled target, which no copy command can write to.
cbuffer Rectangle : register(b0)
{
    float4 origin;
    float4 inverse_size;
};

Texture2D image : register(t0);
SamplerState nearest : register(s0);

float4 pixel_main(float4 position : SV_POSITION) : SV_TARGET
{
    return image.Sample(nearest, (position.xy - origin.xy) * inverse_size.xy);
}
