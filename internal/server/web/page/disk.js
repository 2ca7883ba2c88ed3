// The file system under Go's package os, so that the game keeps its settings and
// replays as it does anywhere. Files are in memory, and those under a folder that
// has a store are copied to it. No call makes the game wait.

const flags = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };
const folderBit = 0o40000, fileBit = 0o100000;
// A recording is stored this often as it grows, so a closed tab loses little of it.
const storeEveryMs = 2000;

const failure = (code) => Object.assign(new Error(code), { code });
const parentOf = (path) => path.slice(0, path.lastIndexOf("/")) || "/";

function clean(path) {
  const parts = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return "/" + parts.join("/");
}

export class Disk {
  #stores;
  #nodes = new Map(); // by path; a folder has no data
  #handles = new Map();
  #changed = new Set();
  #timer = 0;
  #count = 2; // numbers nodes and handles, after the standard streams
  #line = "";
  #tabs = new BroadcastChannel("backstep");
  #decoder = new TextDecoder();

  constructor(stores) {
    this.#stores = stores;
    this.#makeFolders("/tmp");
    for (const store of Object.values(stores)) {
      for (const [path, { data, modified }] of store.files) this.add(path, data, modified);
    }
    // Each tab hears what the others keep, so that it never writes an older file back.
    this.#tabs.onmessage = ({ data: [path, file] }) => (file ? this.add(path, file.data, file.modified) : this.#nodes.delete(path));
    // A tab that is already hidden gets only the second as it is reloaded or closed.
    document.addEventListener("visibilitychange", () => this.#store());
    addEventListener("pagehide", () => this.#store());
  }

  // add puts a file in memory only.
  add(path, data, modified = Date.now()) {
    this.#makeFolders(parentOf(path));
    return this.#make(path, { data, size: data.length, modified });
  }

  #make(path, fields) {
    const node = { path, id: ++this.#count, size: 0, modified: Date.now(), ...fields };
    this.#nodes.set(path, node);
    return node;
  }

  #makeFolders(path) {
    for (; !this.#nodes.has(path); path = parentOf(path)) this.#make(path);
  }

  #find(path) {
    const node = this.#nodes.get(clean(path));
    if (!node) throw failure("ENOENT");
    return node;
  }

  #handle(fd) {
    if (!this.#handles.has(fd)) throw failure("EBADF");
    return this.#handles.get(fd);
  }

  #checkParent(path) {
    if (this.#find(parentOf(path)).data) throw failure("ENOTDIR");
  }

  #children(folder) {
    return [...this.#nodes.keys()].filter((path) => path !== "/" && parentOf(path) === folder.path);
  }

  #change(path) {
    this.#changed.add(path);
    this.#timer ||= setTimeout(() => this.#store(), storeEveryMs);
  }

  #store() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    for (const path of this.#changed) {
      const node = this.#nodes.get(path), folder = path.split("/")[1];
      const file = node?.data && { data: node.data.slice(0, node.size), modified: node.modified };
      this.#stores[folder]?.put(path, file);
      if (folder === "kept" && (file || !node)) this.#tabs.postMessage([path, file]);
    }
    this.#changed.clear();
  }

  #resize(node, size) {
    if (size > node.data.length) {
      const grown = new Uint8Array(2 * size);
      grown.set(node.data);
      node.data = grown;
    }
    node.data.fill(0, node.size, size);
    Object.assign(node, { size, modified: Date.now() });
    this.#change(node.path);
  }

  #describe({ id, data, size, modified }) {
    return {
      dev: 1, ino: id, mode: data ? fileBit | 0o600 : folderBit | 0o700, nlink: 1, uid: 0, gid: 0, rdev: 0,
      size, blksize: 4096, blocks: Math.ceil(size / 512), atimeMs: modified, mtimeMs: modified, ctimeMs: modified,
      isDirectory: () => !data,
    };
  }

  #open(path, how) {
    path = clean(path);
    let node = this.#nodes.get(path);
    if (node && how & flags.O_CREAT && how & flags.O_EXCL) throw failure("EEXIST");
    if (!node) {
      if (!(how & flags.O_CREAT)) throw failure("ENOENT");
      this.#checkParent(path);
      node = this.add(path, new Uint8Array());
      this.#change(path);
    }
    if (node.data && how & flags.O_DIRECTORY) throw failure("ENOTDIR");
    if (!node.data && how & (flags.O_WRONLY | flags.O_RDWR)) throw failure("EISDIR");
    if (how & flags.O_TRUNC) this.#resize(node, 0);
    this.#handles.set(++this.#count, { node, at: 0, appends: how & flags.O_APPEND });
    return this.#count;
  }

  #read(fd, into, offset, length, position) {
    const handle = this.#handle(fd), { data, size } = handle.node;
    if (!data) throw failure("EISDIR");
    const from = position ?? handle.at, part = data.subarray(from, Math.min(from + length, size));
    into.set(part, offset);
    if (position === null) handle.at += part.length;
    return part.length;
  }

  #write(fd, bytes, position) {
    if (fd <= 2) return this.#print(bytes);
    const handle = this.#handle(fd), { node } = handle;
    const from = handle.appends ? node.size : position ?? handle.at;
    this.#resize(node, Math.max(node.size, from + bytes.length));
    node.data.set(bytes, from);
    if (position === null) handle.at = from + bytes.length;
    return bytes.length;
  }

  #print(bytes) {
    const lines = (this.#line + this.#decoder.decode(bytes, { stream: true })).split("\n");
    this.#line = lines.pop();
    for (const line of lines) console.log(line);
    return bytes.length;
  }

  #rename(from, to) {
    const node = this.#find(from), old = node.path;
    this.#checkParent((to = clean(to)));
    for (const moved of [...this.#nodes.values()].filter(({ path }) => path === old || path.startsWith(old + "/"))) {
      this.#nodes.delete(moved.path);
      this.#change(moved.path);
      moved.path = to + moved.path.slice(old.length);
      this.#nodes.set(moved.path, moved);
      this.#change(moved.path);
    }
    this.#store();
  }

  #remove(path, asFolder) {
    const node = this.#find(path);
    if (asFolder !== !node.data) throw failure(asFolder ? "ENOTDIR" : "EISDIR");
    if (asFolder && this.#children(node).length > 0) throw failure("ENOTEMPTY");
    this.#nodes.delete(node.path);
    this.#change(node.path);
    this.#store();
  }

  // forGo returns the calls in the shape of Node's fs module, which Go expects.
  forGo() {
    const stat = (path) => this.#describe(this.#find(path));
    const calls = {
      stat,
      lstat: stat,
      fstat: (fd) => this.#describe(this.#handle(fd).node),
      open: (path, how) => this.#open(path, how),
      read: (...args) => this.#read(...args),
      write: (fd, bytes, offset, length, position) => this.#write(fd, bytes.subarray(offset, offset + length), position),
      ftruncate: (fd, size) => this.#resize(this.#handle(fd).node, size),
      truncate: (path, size) => this.#resize(this.#find(path), size),
      fsync: () => this.#store(),
      close: (fd) => {
        this.#handles.delete(fd);
        this.#store();
      },
      mkdir: (path) => {
        if (this.#nodes.has((path = clean(path)))) throw failure("EEXIST");
        this.#checkParent(path);
        this.#make(path);
      },
      readdir: (path) => this.#children(this.#find(path)).map((child) => child.slice(child.lastIndexOf("/") + 1)),
      rename: (from, to) => this.#rename(from, to),
      unlink: (path) => this.#remove(path, false),
      rmdir: (path) => this.#remove(path, true),
      utimes: (path, _, seconds) => {
        this.#find(path).modified = 1000 * seconds;
        this.#change(clean(path));
        this.#store();
      },
      chmod: (path) => void this.#find(path),
      fchmod: (fd) => void this.#handle(fd),
    };
    for (const name of ["chown", "fchown", "lchown", "link", "symlink", "readlink"]) {
      calls[name] = () => {
        throw failure("ENOSYS");
      };
    }
    const fs = { constants: flags, writeSync: (_, bytes) => this.#print(bytes) };
    for (const [name, call] of Object.entries(calls)) {
      fs[name] = (...args) => {
        const done = args.pop();
        let value;
        try {
          value = call(...args);
        } catch (error) {
          return done(typeof error.code === "string" ? error : failure("EIO"));
        }
        done(null, value);
      };
    }
    return fs;
  }
}
