// Light that wraps past the terminator and takes on a tint there, as it does in skin or wax.
#ifndef WRAP_INCLUDED
#define WRAP_INCLUDED

half _Wrap;
fixed4 _Scatter;

half4 LightingWrap(SurfaceOutput s, half3 lightDir, half atten) {
    half cosine = dot(s.Normal, lightDir);
    half wrapped = saturate((cosine + _Wrap) / (1 + _Wrap));
    half3 light = lerp(wrapped * _Scatter.rgb, 1, saturate(cosine));
    return half4(s.Albedo * _LightColor0.rgb * light * atten, s.Alpha);
}

#endif
