"""As much of the Hub's HTTP interface as its client needs to push and download, on the loopback address."""

import base64
import hashlib
import json
import re
import shutil
import tempfile
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN = "hf_a_made_up_token"
PART_SIZE = 16_384  # Small, so that a tiny model's weights go up in several parts, as large files do.


@cache
def the_hub():
    """One server for all tests, because its client reads the address only once."""
    threading.Thread(target=(server := FakeHub()).serve_forever, daemon=True).start()
    return server


class FakeHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.home = tempfile.TemporaryDirectory()
        self.variables = {
            "HF_ENDPOINT": self.url,
            "HF_HOME": self.home.name,
            "HF_HUB_CACHE": str(Path(self.home.name, "hub")),
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }
        self.empty()

    def empty(self):
        """Forget all repositories, and what clients have downloaded."""
        shutil.rmtree(self.variables["HF_HUB_CACHE"], ignore_errors=True)
        self.repos, self.private, self.commits = {}, {}, []
        self.parts, self.large_files = {}, {}
        self.branches, self.pull_requests, self.revisions = [], set(), []  # The last has each commit's.
        self.datasets = {}  # The files of each (id, revision).
        self.refuses_commits, self.read_only = False, set()

    def head_of(self, repo):
        files = sorted(self.repos[repo].items())
        return hashlib.sha1(b"".join(name.encode() + content for name, content in files)).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def handle_request(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        repo, revision = r"([\w.-]+/[\w.-]+)", r"(?:refs/pr/\d+|[^/]+)"
        path = unquote(urlsplit(self.path).path)
        if match := re.fullmatch(rf"(?:/api)?/datasets/{repo}(?:/([\w-]+)/(refs/convert/parquet|[^/]+)/?(.*))?", path):
            return self.dataset(*match.groups())
        routes = {
            "/api/repos/create": self.create,
            "/api/validate-yaml": self.validate,
            rf"/api/models/{repo}/auth-check/write": lambda repo: self.reply(
                {}, 403 if repo in self.server.read_only else 200
            ),
            rf"/api/models/{repo}/auth-check": lambda repo: self.reply({}),
            rf"/api/models/{repo}/branch/(.+)": self.branch,
            rf"/api/models/{repo}/preupload/.+": self.preupload,
            rf"/api/models/{repo}/commit/(.+)": self.commit,
            rf"/api/models/{repo}/tree/{revision}/?(.*)": self.tree,
            rf"/api/models/{repo}(?:/revision/(.+))?": self.info,
            rf"/{repo}\.git/info/lfs/objects/batch": self.lfs_batch,
            rf"/{repo}/resolve/{revision}/(.+)": self.resolve,
            r"/part/(\w+)/(\d+)": self.part,
            r"/complete/(\w+)": self.complete,
        }
        for pattern, route in routes.items():
            if match := re.fullmatch(pattern, path):
                if repo in pattern and match[1] not in self.server.repos:
                    return self.reply({}, 404, {"X-Error-Code": "RepoNotFound"})
                return route(*match.groups())
        return self.reply({}, 404)

    do_GET = do_HEAD = do_POST = do_PUT = handle_request

    def reply(self, content, status=200, headers=None):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def dataset(self, repo, action, revision, path):
        heads = {hashlib.sha1(repr(key).encode()).hexdigest(): key for key in self.server.datasets}
        head = next(
            (head for head, key in heads.items() if revision == head or key == (repo, revision or "main")), None
        )
        if head is None:
            return self.reply({}, 404, {"X-Error-Code": "RevisionNotFound"})
        files = self.server.datasets[heads[head]]
        entries = [
            {"type": "file", "path": n, "size": len(c), "oid": hashlib.sha1(c).hexdigest()} for n, c in files.items()
        ]
        folders = {str(folder) for name in files for folder in PurePosixPath(name).parents[:-1]}
        entries += [{"type": "directory", "path": name, "oid": head} for name in folders]
        if action == "resolve" and path in files:
            tag = hashlib.sha1(files[path]).hexdigest()
            return self.reply(files[path], headers={"X-Repo-Commit": head, "ETag": f'"{tag}"'})
        if action == "tree" and path in ("", *folders):
            inside = [entry for entry in entries if entry["path"].startswith(path and f"{path}/")]
            is_deep = "recursive=true" in self.path.lower()
            return self.reply([e for e in inside if is_deep or e["path"].rpartition("/")[0] == path])
        if action == "paths-info":
            return self.reply([e for e in entries if e["path"] in parse_qs(self.body.decode())["paths"]])
        if action in (None, "revision"):
            return self.reply({"id": repo, "sha": head, "siblings": [{"rfilename": name} for name in files]})
        return self.reply({}, 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": head})

    def validate(self):
        licence = re.search(r"(?m)^license: (.*)", json.loads(self.body)["content"])
        if licence and licence[1] not in ("mit", "apache-2.0", "other", "unknown"):
            return self.reply({"errors": [{"message": '"license" must be one of [apache-2.0, mit]'}]}, 400)
        return self.reply({})

    def create(self):
        request = json.loads(self.body)
        repo = f"{request.get('organization') or 'tester'}/{request['name']}"
        self.server.repos.setdefault(repo, {})
        self.server.private.setdefault(repo, bool(request.get("private")) or request.get("visibility") == "private")
        self.reply({"url": f"{self.server.url}/{repo}"})

    def branch(self, repo, name):
        if name.startswith("refs/"):
            return self.reply({"error": "Invalid reference for a branch"}, 400)
        self.server.branches.append(name)
        return self.reply({})

    def preupload(self, repo):
        def mode(path):
            return "lfs" if path.endswith((".safetensors", ".bin", ".pt", ".pth")) else "regular"

        files = json.loads(self.body)["files"]
        self.reply(
            {"files": [{"path": f["path"], "uploadMode": mode(f["path"]), "shouldIgnore": False} for f in files]}
        )

    def lfs_batch(self, repo):
        objects = json.loads(self.body)["objects"]
        for item in objects:
            numbers = range(1, -(-item["size"] // PART_SIZE) + 1)
            parts = {str(number): f"{self.server.url}/part/{item['oid']}/{number}" for number in numbers}
            upload = {"href": f"{self.server.url}/complete/{item['oid']}", "header": {"chunk_size": PART_SIZE, **parts}}
            item["actions"] = {"upload": upload}
        self.reply({"transfer": "multipart", "objects": objects})

    def part(self, oid, number):
        self.server.parts.setdefault(oid, {})[int(number)] = self.body
        self.reply({}, headers={"ETag": f'"{number}"'})

    def complete(self, oid):
        content = b"".join(part for _, part in sorted(self.server.parts[oid].items()))
        self.server.large_files[hashlib.sha256(content).hexdigest()] = content
        self.reply({})

    def commit(self, repo, revision):
        if self.server.refuses_commits:
            return self.reply({"error": "No write access"}, 403)
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "header":
                self.server.commits.append(value["summary"])
                self.server.revisions.append(revision)
            elif line["key"] == "deletedFile":
                del self.server.repos[repo][value["path"]]
            else:
                large = line["key"] == "lfsFile"
                content = self.server.large_files[value["oid"]] if large else base64.b64decode(value["content"])
                self.server.repos[repo][value["path"]] = content
        head = self.server.head_of(repo)
        return self.reply({"commitUrl": f"{self.server.url}/{repo}/commit/{head}", "commitOid": head})

    def info(self, repo, revision):
        if (revision or "").startswith("refs/pr/") and (repo, revision) not in self.server.pull_requests:
            return self.reply({}, 404, {"X-Error-Code": "RevisionNotFound"})
        siblings = [{"rfilename": name} for name in self.server.repos[repo]]
        return self.reply(
            {"id": repo, "sha": self.server.head_of(repo), "siblings": siblings, "private": self.server.private[repo]}
        )

    def tree(self, repo, folder):
        files = [(name, content) for name, content in self.server.repos[repo].items() if name.startswith(folder)]
        self.reply([{"type": "file", "path": n, "size": len(c), "oid": hashlib.sha1(c).hexdigest()} for n, c in files])

    def resolve(self, repo, name):
        headers = {"X-Repo-Commit": self.server.head_of(repo)}
        if name not in self.server.repos[repo]:
            return self.reply({}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        content = self.server.repos[repo][name]
        return self.reply(content, headers=headers | {"ETag": f'"{hashlib.sha1(content).hexdigest()}"'})
