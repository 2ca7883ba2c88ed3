package shell

import (
	"fmt"
	"path/filepath"
	"reflect"
	"time"

	"github.com/backstep-game/backstep/internal/app/settings"
	"github.com/backstep-game/backstep/internal/draw/ui"
)

// InBackground runs slow work off the frame loop, and then the function that it
// returns on it.
func (sh *Shell) InBackground(work func() (then func())) {
	go func() {
		then := work()
		select {
		case sh.finished <- then:
		case <-sh.ctx.Done():
		}
	}()
}

// diskJob is work that was given to OnDisk. then is set before done is closed.
type diskJob struct {
	done chan struct{}
	then func()
}

// OnDisk is InBackground for work with files, which no frame may do: a disk can
// stall for longer than an online match waits. Such work runs in the order
// given, so a read sees every earlier save. then may be nil.
func (sh *Shell) OnDisk(work func() (then func())) {
	job, earlier := &diskJob{done: make(chan struct{})}, sh.lastDiskJob()
	sh.diskJobs = append(sh.diskJobs, job)
	go func() {
		if earlier != nil {
			<-earlier.done
		}
		job.then = work()
		close(job.done)
	}()
}

func (sh *Shell) lastDiskJob() *diskJob {
	if len(sh.diskJobs) == 0 {
		return nil
	}
	return sh.diskJobs[len(sh.diskJobs)-1]
}

func (sh *Shell) finishDiskJobs() {
	for len(sh.diskJobs) > 0 && sh.Top() != nil {
		job := sh.diskJobs[0]
		select {
		case <-job.done:
		default:
			return
		}
		sh.diskJobs = sh.diskJobs[1:]
		if job.then != nil {
			job.then()
		}
	}
}

// AwaitDisk waits for all work with files, as the window must before it closes.
// It reports whether that ended in time.
func (sh *Shell) AwaitDisk(patience time.Duration) bool {
	job := sh.lastDiskJob()
	if job == nil {
		return true
	}
	select {
	case <-job.done:
		return true
	case <-time.After(patience):
		return false
	}
}

// SaveSettings writes the file only if something has changed, so that looking at
// the settings does not reformat what a player typed there.
func (sh *Shell) SaveSettings() {
	if reflect.DeepEqual(sh.Settings, &sh.saved) {
		return
	}
	was, now := sh.saved, *sh.Settings
	sh.saved = now
	sh.Save(func() error { return sh.store.Change(was, now) })
}

// ReloadSettings takes up the file, after something else has changed it.
func (sh *Shell) ReloadSettings() {
	sh.OnDisk(func() func() {
		read, err := settings.Read(sh.store.Path)
		if err != nil {
			return func() { sh.Warn(err) }
		}
		return func() {
			read.Fullscreen = sh.Settings.Fullscreen
			*sh.Settings, sh.saved = read, read
		}
	})
}

// ResetSettings starts a new file in place of one that cannot be read, and keeps the old one beside it.
func (sh *Shell) ResetSettings() {
	sh.OnDisk(func() func() {
		kept, err := sh.store.Reset()
		if err != nil {
			return func() { sh.Warn(err) }
		}
		return func() { sh.Mention("Settings reset. The old ones are kept as " + filepath.Base(kept)) }
	})
}

// Save is OnDisk for work that has nothing to say unless it fails.
func (sh *Shell) Save(write func() error) {
	sh.OnDisk(func() func() {
		if err := write(); err != nil {
			return func() { sh.Warn(err) }
		}
		return nil
	})
}

// Export gives the player a file, and says where it went. what begins that sentence.
func (sh *Shell) Export(what, name string, data []byte) {
	sh.OnDisk(func() func() {
		where, err := sh.export(name, data)
		if err != nil {
			return func() { sh.Warn(fmt.Errorf("%s not saved: %w", what, err)) }
		}
		return func() {
			sh.Mention(what + " saved " + where)
			sh.Logf("%s saved %s", what, where)
		}
	})
}

// Load is OnDisk for what the next screen needs. The player waits for it, and
// can give up, in which case then is not called.
func (sh *Shell) Load(read func() (then func())) {
	wait := &diskWait{since: sh.Seconds, dialog: sh.NewDialog("One moment", "The disk is slow to answer.")}
	sh.Push(wait)
	sh.OnDisk(func() func() {
		then := read()
		return func() {
			if shown, _ := Find[*diskWait](sh); shown == wait {
				sh.Leave(wait)
				then()
			}
		}
	})
}

// diskWait is a dialog that does not show unless the wait is long enough to notice.
type diskWait struct {
	Overlay
	dialog *Dialog
	since  float64
}

func (w *diskWait) Update() { w.dialog.Update() }

func (w *diskWait) Draw(b *ui.Batch) {
	if w.dialog.shell.Seconds > w.since+0.3 {
		w.dialog.Draw(b)
	}
}
