package recorder

import "io"

// copying is how far the worker has got.
type copying struct {
	part    int
	created bool           // the store has been asked for that part's file
	file    io.WriteCloser // nil if that, or a write, failed
	written int
}

// copyOut gives the store all that is new. It is the only code here that blocks.
func (r *parts) copyOut() (finished bool) {
	c := &r.copying
	for {
		r.mu.Lock()
		if c.part == len(r.list) || !r.list[c.part].wanted {
			closed := r.closed
			r.mu.Unlock()
			if closed {
				r.saveAttached()
				close(r.finished)
			}
			return closed
		}
		fresh, ended := r.list[c.part].bytes[c.written:], r.list[c.part].ended
		r.mu.Unlock()

		if !c.created {
			r.create()
		}
		r.write(fresh)
		if !ended {
			return false
		}
		r.closeFile()
		*c = copying{part: c.part + 1}
	}
}

func (r *parts) create() {
	c := &r.copying
	wanted := Wanted{Date: r.config.Date, KeepOld: r.config.KeepOld}
	if c.part == 0 {
		wanted.Again = r.config.Again
	}
	name, file, err := r.config.Store.Create(wanted)
	c.created = true
	if err != nil {
		r.fail(err)
		return
	}
	c.file = file
	r.mu.Lock()
	defer r.mu.Unlock()
	r.saved.Files = append(r.saved.Files, name)
}

func (r *parts) write(fresh []byte) {
	c := &r.copying
	c.written += len(fresh)
	if c.file == nil || len(fresh) == 0 {
		return
	}
	if _, err := c.file.Write(fresh); err != nil {
		r.fail(err)
		r.closeFile()
	}
}

func (r *parts) closeFile() {
	if c := &r.copying; c.file != nil {
		r.fail(c.file.Close())
		c.file = nil
	}
}

func (r *parts) saveAttached() {
	r.mu.Lock()
	files, suffix, attach := r.saved.Files, r.suffix, r.attach
	r.mu.Unlock()
	if attach == nil || len(files) == 0 {
		return
	}
	folder, err := r.config.Store.SaveBeside(files[len(files)-1], suffix, attach())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.saved.Folder, r.saved.FolderErr = folder, err
}
