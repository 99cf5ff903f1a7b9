"""Holds replies against the API's description. Usage: conforms.py OPENAPI.json REPLIES.json

An object that lists its properties may have no others, so that all that is sent is described.
"""
import json
import sys
from typing import Any, Iterator

from jsonschema import Draft202012Validator


def closed(node: Any) -> Any:
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    strict = {"additionalProperties": False} if "properties" in node else {}
    return {**strict, **{key: closed(value) for key, value in node.items()}}


def faults(api: Any, reply: Any) -> Iterator[str]:
    responses = api["paths"][reply["path"]][reply["method"]]["responses"]
    response = responses.get(str(reply["status"]), responses["default"])
    if "$ref" in response:
        response = api["components"]["responses"][response["$ref"].split("/")[-1]]
    content = response.get("content", {"": {}})
    media = content.get(reply["type"].split(";")[0], content.get("*/*"))
    if media is None:
        yield f"{reply['type']} is not described"
    elif "schema" in media:
        validator = Draft202012Validator({**media["schema"], "components": api["components"]})
        for error in validator.iter_errors(reply["json"]):
            for cause in error.context or [error]:
                yield f"{cause.json_path}: {cause.message[:300]}"


def main() -> int:
    with open(sys.argv[1], "rb") as description, open(sys.argv[2], "rb") as recorded:
        api, replies = closed(json.load(description)), json.load(recorded)
    found = [f"{reply['method']} {reply['path']} {reply['status']}: {fault}"
             for reply in replies for fault in faults(api, reply)]
    print(*found, sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
