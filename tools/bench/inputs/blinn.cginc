half _Gloss;
half3 shine(half3 albedo, half3 n, half3 l, half3 v) {
    half highlight = pow(max(0, dot(n, normalize(l + v))), _Gloss);
    return _LightColor0.rgb * (albedo * max(0, dot(n, l)) + highlight);
}
half4 LightingBlinn(SurfaceOutput s, half3 lightDir, half3 viewDir, half atten) {
    return half4(shine(s.Albedo, s.Normal, lightDir, viewDir) * atten, 1);
}
