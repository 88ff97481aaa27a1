// Brushed metal: the highlight of Ward 1992, stretched across the direction of the brush.
Shader "matprev/Anisotropic" {
    Properties {
        _Color ("Colour", Color) = (0.35, 0.3, 0.27, 1)
        _Specular ("Highlight", Color) = (1, 0.85, 0.7, 1)
        _Along ("Roughness along u", Range(0.02, 1)) = 0.1
        _Across ("Roughness along v", Range(0.02, 1)) = 0.5
    }
    SubShader {
        Pass {
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "Lighting.cginc"
            #include "AutoLight.cginc"

            fixed4 _Color, _Specular;
            half _Along, _Across;

            struct Varyings {
                float4 pos : SV_POSITION;
                float3 world : TEXCOORD0;
                half3 normal : TEXCOORD1;
                half3 tangent : TEXCOORD2;
                SHADOW_COORDS(3)
            };

            Varyings vert(appdata_tan v) {
                Varyings o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
                o.normal = UnityObjectToWorldNormal(v.normal);
                o.tangent = UnityObjectToWorldDir(v.tangent.xyz);
                TRANSFER_SHADOW(o)
                return o;
            }

            half4 frag(Varyings i) : SV_Target {
                half3 n = normalize(i.normal), t = normalize(i.tangent);
                half3 l = _WorldSpaceLightPos0.xyz;
                half3 h = normalize(l + normalize(UnityWorldSpaceViewDir(i.world)));
                half2 slope = half2(dot(h, t) / _Along, dot(h, cross(n, t)) / _Across);
                half highlight = exp(-dot(slope, slope) / max(dot(h, n) * dot(h, n), 1e-4));

                UNITY_LIGHT_ATTENUATION(atten, i, i.world);
                half3 light = _LightColor0.rgb * saturate(dot(n, l)) * atten;
                half3 ambient = ShadeSH9(half4(n, 1)) * _Color.rgb;
                return half4(ambient + light * (_Color.rgb + _Specular.rgb * highlight), 1);
            }
            ENDCG
        }
    }
}
