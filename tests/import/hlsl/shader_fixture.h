#pragma once

#include "fixture.h"
#include "render/renderer.h"

namespace matprev {

/// Writes test.shader in one of its usual forms.
class ShaderWorkspace : public Workspace {
protected:
    static constexpr const char* forward = R"("shading": "forward", "samples": 4)";

    static std::string material(std::string_view more = {}) {
        return fmt::format(R"({{"model": "shader", "file": "test.shader"{}{}}})",
                           more.empty() ? "" : ", ", more);
    }

    /// `code` starts on line 3.
    static void write_program(std::string_view code, std::string_view properties = {},
                              std::string_view states = {}) {
        write("test.shader", fmt::format("Shader \"Test\" {{ Properties {{ {} }}\nSubShader {{ {} "
                                         "CGPROGRAM\n{}\nENDCG }} }}",
                                         properties, states, code));
    }

    /// `body` sees `i.world`, `i.normal`, `i.tangent`, `i.local` and `i.uv`. It shares line 3 with
    /// `globals`.
    static void write_fragment(std::string_view body, std::string_view globals = {},
                               std::string_view properties = {}, std::string_view states = {}) {
        write_program(
            fmt::format(
                R"(struct V {{ float4 pos : SV_POSITION; float3 world : TEXCOORD0; float3 normal : NORMAL; float4 tangent : TANGENT; float3 local : TEXCOORD1; float2 uv : TEXCOORD2; }}; {} float4 frag(V i) : SV_Target {{ {} }}
            #pragma vertex vert
            #pragma fragment frag
            V vert(appdata_tan v) {{
                V o = {{UnityObjectToClipPos(v.vertex), mul(unity_ObjectToWorld, v.vertex).xyz, UnityObjectToWorldNormal(v.normal),
                       float4(UnityObjectToWorldDir(v.tangent.xyz), v.tangent.w), v.vertex.xyz, v.texcoord.xy}};
                return o;
            }})",
                globals, body),
            properties, states);
    }

    static std::string load_error(std::string_view more = {}) {
        write("test.json", material(more));
        return error_of([] { load("test.json"); });
    }

    static std::string warnings_of(const fs::path& file) {
        Renderer renderer;
        renderer.load({file});
        std::string text;
        for (const std::string& warning : renderer.warnings()) text += warning + "\n";
        return text;
    }
};

}  // namespace matprev
