"""A camera for tests: plays H.264 MP4 files in real time over RTSP on loopback, and prints its port when ready."""
import argparse
import importlib
from pathlib import Path
from typing import Any


def library(name: str) -> Any:
    importlib.import_module("gi").require_version(name, "2.0" if name == "GLib" else "1.0")
    return importlib.import_module(f"gi.repository.{name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", help="0 for any that is free")
    parser.add_argument("login", help="USER:PASSWORD, asked for by digest; empty for none")
    parser.add_argument("clips", nargs="+", type=Path, help="each is served at its name without the ending")
    given = parser.parse_args()

    library("Gst").init(None)
    rtsp = library("GstRtspServer")
    server = rtsp.RTSPServer(address="127.0.0.1", service=given.port)
    if given.login:
        viewer = rtsp.RTSPToken()
        viewer.set_string("media.factory.role", "viewer")
        gate = rtsp.RTSPAuth()
        gate.set_supported_methods(library("GstRtsp").RTSPAuthMethod.DIGEST)
        gate.add_digest(*given.login.split(":", 1), viewer)
        server.set_auth(gate)

    for clip in given.clips:
        stream = rtsp.RTSPMediaFactory()
        stream.set_launch(f'( filesrc location="{clip}" ! qtdemux ! rtph264pay name=pay0 config-interval=-1 )')
        rights = rtsp.RTSPPermissions()
        rights.add_permission_for_role("viewer", "media.factory.access", True)
        rights.add_permission_for_role("viewer", "media.factory.construct", True)
        stream.set_permissions(rights)
        server.get_mount_points().add_factory(f"/{clip.stem}", stream)

    if not server.attach(None):
        raise SystemExit(f"cannot listen on port {given.port}")
    print(server.get_bound_port(), flush=True)
    library("GLib").MainLoop().run()


main()
