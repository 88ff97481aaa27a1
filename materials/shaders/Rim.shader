// Unity's BlinnPhong, with a glow where the surface turns away from the eye.
Shader "matprev/Rim" {
    Properties {
        _Color ("Colour", Color) = (0.2, 0.15, 0.35, 1)
        _SpecColor ("Highlight", Color) = (0.7, 0.7, 0.7, 1)
        _RimColor ("Rim", Color) = (0.3, 0.85, 1, 1)
        _RimPower ("Narrowness of the rim", Range(0.5, 8)) = 3
    }
    SubShader {
        CGPROGRAM
        #pragma surface surf BlinnPhong

        fixed4 _Color, _RimColor;
        half _RimPower;

        struct Input { float3 viewDir; };

        void surf(Input IN, inout SurfaceOutput o) {
            o.Albedo = _Color.rgb;
            o.Specular = 0.6;
            o.Gloss = 1;
            o.Emission = _RimColor.rgb * pow(1 - saturate(dot(o.Normal, IN.viewDir)), _RimPower);
        }
        ENDCG
    }
}
