// Looks the light up in a ramp, whose left end faces away from it, and adds a hard highlight.
Shader "matprev/Toon Ramp" {
    Properties {
        _Color ("Colour", Color) = (0.22, 0.52, 0.72, 1)
        [NoScaleOffset] _Ramp ("Ramp", 2D) = "gray" {}
        _Spot ("Size of the highlight", Range(0, 0.1)) = 0.012
    }
    SubShader {
        CGPROGRAM
        #pragma surface surf Ramp

        fixed4 _Color;
        sampler2D _Ramp;
        half _Spot;

        struct Input { float3 worldPos; };

        void surf(Input IN, inout SurfaceOutput o) { o.Albedo = _Color.rgb; }

        half4 LightingRamp(SurfaceOutput s, half3 lightDir, half3 viewDir, half atten) {
            half3 band = tex2D(_Ramp, float2(dot(s.Normal, lightDir) * 0.5 + 0.5, 0.5)).rgb;
            half spot = step(1 - _Spot, dot(s.Normal, normalize(lightDir + viewDir)));
            return half4((s.Albedo * band + 0.6 * spot) * _LightColor0.rgb * atten, 1);
        }
        ENDCG
    }
}
