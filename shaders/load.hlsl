// GPU load: each instance is one blended triangle over the whole of a small target.
float4 vertex_main(uint index : SV_VertexID) : SV_POSITION
{
    float corner = index;
    float lower = floor(corner * 0.5);
    return float4((corner - 2.0 * lower) * 4.0 - 1.0, 1.0 - lower * 4.0, 0.0, 1.0);
}

#define CHURN v = normalize(v * v.yzwx + v.wxyz + 0.25);

float4 pixel_main(float4 position : SV_POSITION) : SV_TARGET
{
    float4 v = position;
    CHURN CHURN CHURN CHURN CHURN CHURN CHURN CHURN
    return v * 0.01;
}
