#!/bin/sh
# Fills an empty folder with somebody's home: scene.sh FOLDER
#
# No two files share a name, because an answer is read by the names in it. Sizes and ages keep away
# from round limits, so that 1000 or 1024, and a month of 30 or 31 days, select the same files.
set -eu
if [ $# -ne 1 ] || [ ! -d "$1" ] || [ -n "$(ls -A "$1")" ]; then
    echo 'usage: scene.sh EMPTY_FOLDER' >&2
    exit 2
fi
cd "$1"
umask 022
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
export LC_ALL=C GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

# An age is a number of minutes, hours or days (20m, 3h, 40d), or a date.
when() {
    case $1 in
    *m) moment="${1%m} minutes ago" ;;
    *h) moment="${1%h} hours ago" ;;
    *d) moment="${1%d} days ago" ;;
    *) moment="$1 12:00" ;;
    esac
}

# aged AGE PATH...
aged() {
    when "$1"
    shift
    touch -c -h -d "$moment" -- "$@"
}

# text AGE PATH [LINE...]
text() {
    age=$1 path=$2
    shift 2
    for line; do printf '%s\n' "$line"; done >"$path"
    aged "$age" "$path"
}

# blob AGE PATH KIB. It is sparse but for a 256th, so that `du` ranks big files as `ls` does.
blob() {
    case $2 in
    *.pdf | *.PDF) magic='%%PDF-1.7\n' ;;
    *.jpg | *.JPG | *.jpeg) magic='\377\330\377\340\000\020JFIF\000\001\001' ;;
    *.png) magic='\211PNG\r\n\032\n\000\000\000\rIHDR' ;;
    *) magic='\000' ;;
    esac
    printf "$magic%s\n%$(($3 * 4))s" "$2" '' >"$2"
    truncate -s "$3K" "$2"
    aged "$1" "$2"
}

# journal AGE PATH LINES. No line of one log is in another.
journal() {
    n=0
    while [ $((n += 1)) -le "$3" ]; do
        case $((n % 13)) in
        2 | 9) event='DEBUG pool checked' ;;
        4) event='ERROR upstream timeout' ;;
        6) event='WARN queue is long' ;;
        11) event='ERROR connection refused' ;;
        *) event='INFO reading stored' ;;
        esac
        [ "$n" -ne 44 ] || event='FATAL worker gave up'
        printf '06:%02d:%02d %s job=%s.%s\n' $((n / 60)) $((n % 60)) "$event" "$3" "$n"
    done >"$2"
    aged "$1" "$2"
}

# pack AGE ARCHIVE MEMBER...
pack() {
    age=$1 archive=$PWD/$2
    shift 2
    mkdir .packing
    (
        cd .packing
        for member; do
            mkdir -p "$(dirname "$member")"
            text 300d "$member" "This was packed as $member."
        done
        case $archive in
        *.zip) zip -q "$archive" "$@" ;;
        *) tar -czf "$archive" "$@" ;;
        esac
    )
    rm -r .packing
    aged "$age" "$archive"
}

mkdir -p Backup Desktop Documents/Archive Documents/Letters Documents/Receipts Documents/Recipes \
    Documents/Taxes Downloads/from-phone Music/Podcasts Pictures/Garden Pictures/Lisbon Pictures/Unsorted \
    Videos bin journal scratch/cache scratch/spare station/logs/rotated website/css website/img \
    code/tidegauge

blob 2h 'Desktop/Screenshot 0412.png' 310
blob 4d 'Desktop/Screenshot 0398.png' 720
blob 45d 'Desktop/Screenshot 0251.png' 1400
blob 5d Desktop/boarding-pass.pdf 64
blob 18d Desktop/floorplan.png 2600
text 70d Desktop/untitled.txt
text 1h Desktop/shopping.txt oats lemons 'olive oil' coffee lemons rice tahini coffee lemons candles
text 9d Desktop/guests-june.txt Amara Bastian Chiyo Dov Esme Farid
text 6h Desktop/guests-july.txt Amara Bastian Dov Esme Farid Greta Hollis

blob 3h Downloads/train-ticket.pdf 140
blob 4d Downloads/statement-aug.pdf 380
blob 38d Downloads/statement-jul.pdf 350
blob 130d 'Downloads/Boiler Manual.PDF' 7600
blob 420d Downloads/lease-signed.pdf 2300
blob 240d Downloads/rescue-disk.iso 310000
blob 75d Downloads/editor_2.4_amd64.deb 71000
blob 17d Downloads/scanner-driver.deb 14000
blob 10d Downloads/lecture-07.mp4 135000
blob 50d Downloads/ringtone.mp3 420
blob 5h Downloads/meme.jpg 58
blob 110d Downloads/wallpaper.png 3400
blob 23d Downloads/atlas.epub.part 840
blob 47d Downloads/talk.mkv.part 26000
text 12d Downloads/transactions.csv date,payee,amount 03-01,bakery,6.20 03-02,pharmacy,18.75
text 100d Downloads/contacts-export.csv name,phone Greta,555-0142
text 21d Downloads/failed-download.bin
pack 200d Downloads/fonts.zip serif.ttf mono.ttf
pack 5d Downloads/worksheets.zip week1.txt week2.txt
blob 55d Downloads/from-phone/parking-permit.pdf 220
blob 56d Downloads/from-phone/whiteboard.jpg 1700

blob 25d Documents/cv-current.docx 44
blob 500d Documents/cv-old.docx 39
blob 4h Documents/household.xlsx 72
blob 160d Documents/pitch.pptx 6300
blob 270d Documents/insurance-policy.pdf 1300
text 41d Documents/household.xlsx.bak 'an earlier copy of the household sheet'
text 80d Documents/wifi-codes.txt 'guest network: ask at the desk'
text 11d Documents/Letters/to-landlord.txt 'Dear Ms Okafor,' 'The boiler failed again on Sunday.' \
    'Please return the deposit by May.' 'Regards, Ines'
text 210d Documents/Letters/to-council.txt 'Dear council,' 'The street lamp is still out.' 'Regards, Ines'
text 33d Documents/Letters/draft-to-bank.txt 'Dear bank,' 'My deposit has not arrived.'
text 140d Documents/Letters/draft-to-school.txt 'Dear head teacher,' 'Tomas will be away in June.'
blob 2021-05-14 Documents/Receipts/receipt-bicycle.pdf 52
blob 2022-02-09 Documents/Receipts/receipt-fridge.pdf 61
blob 2022-10-21 Documents/Receipts/receipt-laptop.pdf 77
blob 19d Documents/Receipts/receipt-optician.jpg 640
blob 5d Documents/Receipts/warranty-kettle.pdf 33
text 65d Documents/Recipes/dal.md '# Dal' '200 g lentils' '3 cloves of garlic' 'Simmer for 25 minutes.'
text 320d Documents/Recipes/flatbread.md '# Flatbread' '300 g flour' 'Rest for 40 minutes.'
text 16d Documents/Recipes/aioli.md '# Aioli' '1 yolk' '2 cloves of garlic' 'Whisk in the oil slowly.'
text 105d Documents/Recipes/shortbread.txt '180 g flour' '120 g butter' 'Bake until pale gold.'
blob 2021-04-12 Documents/Taxes/return-a.pdf 260
blob 2022-04-08 Documents/Taxes/return-b.pdf 280
blob 2022-08-17 Documents/Taxes/deductions.xlsx 31
blob 2023-04-11 Documents/Taxes/return-c.pdf 330

blob 600d Music/harbour-lights.mp3 6100
blob 450d 'Music/Slow Ferry.mp3' 8300
blob 85d Music/nocturne.flac 33000
blob 27d Music/rehearsal.wav 42000
text 26d Music/evening.m3u nocturne harbour
blob 4d Music/Podcasts/episode-31.mp3 38000
blob 67d Music/Podcasts/episode-22.mp3 29000

blob 8d Pictures/portrait.jpg 1500
blob 190d Pictures/avatar.png 84
blob 36d Pictures/dancing-crab.gif 690
blob 150d Pictures/Lisbon/tram.jpg 3300
blob 151d Pictures/Lisbon/tiles.jpg 2700
blob 152d Pictures/Lisbon/DSC_1180.JPG 6400
blob 153d Pictures/Lisbon/DSC_1181.JPG 5900
blob 154d Pictures/Lisbon/fado.mov 62000
blob 3h Pictures/Garden/tomatoes.jpg 820
blob 20d Pictures/Garden/pond.jpeg 1250
blob 400d Pictures/Garden/frost.jpg 410
blob 22d Pictures/Garden/planting-plan.png 170

blob 380d Videos/wedding-speech.mp4 240000
blob 12d 'Videos/first steps.mov' 83000
blob 48d Videos/timelapse.mkv 16000
blob 5d Videos/doorbell.mp4 3900
text 379d Videos/wedding-speech.srt 1 'Thank you all for coming.'

text 95d bin/sync-photos.sh '#!/bin/sh' 'echo syncing'
text 13h bin/weather.sh '#!/bin/sh' 'echo cloudy'
text 44d bin/rotate.sh '#!/bin/sh' 'echo rotating'
text 230d bin/tally.py 'print("tally")'
text 231d bin/about-these.txt 'Small things that I run by name.'
chmod 755 bin/sync-photos.sh

text 40d journal/week-01.md '# First week' 'Swam twice.' 'Rang the plumber about the leak.'
text 34d journal/week-02.md '# Second week' 'Quiet days.' 'Finished the novel.'
text 26d journal/week-03.md '# Third week' 'The plumber came at last.' 'Swam once.' 'Planted beans.'
text 19d journal/week-04.md
text 2h journal/reading.txt Middlemarch Beloved Kindred Austerlitz Persuasion Orlando Solaris Dubliners

text 2h scratch/render-a.tmp 'frame 1'
text 16d scratch/render-b.tmp 'frame 2'
text 52d scratch/render-c.tmp
text 43d scratch/essay.txt.bak 'An earlier opening.'
text 5d scratch/essay.txt 'A better opening.'
text 5d scratch/essay.txt~ 'A bitter opening.'
text 28d scratch/placeholder.dat
blob 77d scratch/crash.dmp 12500
text 35d scratch/cache/thumbs.tmp 'thumbnails'

journal 10m station/logs/sensor.log 96
journal 4d station/logs/uplink.log 31
journal 39d station/logs/battery.log 9
journal 115d station/logs/install.log 22
text 17d station/logs/alarms.log
text 116d station/logs/how-to-read.txt 'One line for each job.'
journal 205d station/logs/rotated/winter.log 50
journal 290d station/logs/rotated/autumn.log 14
gzip -n station/logs/rotated/autumn.log
text 24d station/station.conf '# sampling' 'interval = 15' 'units = metric' '# radio' 'channel = 7'
text 58d station/radio.conf 'power = low'
text 5h station/rain.csv day,mm mon,0 tue,14 wed,3 thu,27 fri,8
text 37d station/wind.csv day,knots mon,11 tue,32

text 4d website/start.html '<h1>Pottery by Ines</h1>' '<a href="http://shop.example">Shop</a>'
text 46d website/contact.html '<h1>Write to me</h1>'
text 125d website/gallery.html '<h1>Bowls</h1>' '<p>lorem ipsum</p>'
text 49d website/form.php '<?php echo "sent";'
text 15h website/css/layout.css 'main { width: 40rem; }'
text 126d website/css/print.css 'nav { display: none; }'
blob 127d website/img/bowl.jpg 240
blob 128d website/img/kiln.png 125
chmod 777 website/form.php website/contact.html
chmod 600 website/css/print.css website/img/bowl.jpg
chmod 700 website/img

text 700d .profile 'PATH=$HOME/bin:$PATH'

cd code/tidegauge
mkdir -p Downloads 'My Documents' backups build data/raw docs/images logs/old scripts src/api src/web \
    tests tmp

text 62d .gitignore /Downloads /backups /data /logs '*.gz' '*.log' '*.pdf' '*.zip' '*.bak'
text 63d .env.example 'API_KEY=' 'HARBOUR=north-quay'
text 900d LICENSE 'Anyone may copy this made-up project.' 'It comes with no promises.'
text 64d Makefile 'test:' '	pytest -q'
text 6d README.md '# Tidegauge' 'A service that records the height of the sea.' 'It wakes every six minutes.' \
    '' '## Running' 'Start it, then browse to port 8080.' '' '## Helping' 'Small changes are easiest to review.'
text 65d requirements.txt pytest==8.3.2 flask==3.1.0 scipy==1.14.1 numpy==2.1.1 arrow==1.3.0
text 66d config.old.yaml '# where to listen' 'port: 5050' 'bind: loopback' '' '# the gauge' 'datum: chart' \
    '' 'samples: 4'
text 8h config.yaml '# where to listen' 'port: 8080' 'bind: loopback' '' '# the gauge' 'datum: chart' \
    '' 'samples: 12'
text 6m notes.txt 'Monday - scrape barnacles off the float' 'ask the supplier for a longer cable' \
    'Budget is tight until autumn' 'the harbour cat sleeps on the battery box' '' \
    'Wednesday - locate the spare antenna' 'the printer at the office eats labels' \
    'put new seals in the budget' 'duplicate readings around midnight' '' 'Friday - calibrate at slack water' \
    'BUDGET meeting after lunch' 'borrow a ladder' 'repaint the staff gauge'
text 33h todo.txt '[x] transfer the rent' '[ ] oat milk' '[ ] passport photos, Urgent' \
    '[ ] wax the boots' '[x] urgent: mend the gate' '[ ] post the parcel'
text 67d 'meeting notes.txt' 'Present: Ines, Kofi' 'Action - Kofi prices a second gauge' \
    'No Action on the mast yet' 'Action - Ines writes to the port' 'We meet again after the storm season'
text 68d fruits.txt plum fig plum quince lime fig plum guava lime plum damson
text 69d scores.txt 58 6 131 27 940 12 75 304
text 70d sales.csv region,product,units,price west,gadget,16,7.25 north,gizmo,5,21.00 \
    south,sprocket,210,0.80 north,doohickey,37,3.10 east,gadget,52,6.95 south,gizmo,11,19.50
text 71d deploy.sh '#!/bin/sh' 'echo "copying the release to the pier"'
text 72d secrets.txt 'The shed key is not under the pot.'
text 73d empty.txt
journal 4h server.log 61
pack 74d backup.tar.gz soundings.csv
pack 75d photos.zip pier/sunrise.txt pier/lowtide.txt
pack 76d backups/site.tar.gz public/landing.html public/charts.html
pack 77d backups/release.zip BUILD_NUMBER

blob 330d Downloads/linux.iso 63000
blob 135d 'Downloads/holiday video.mp4' 26000
blob 6d 'Downloads/Annual Report.pdf' 6200
blob 7h Downloads/invoice.pdf 66
blob 12d Downloads/photo1.jpg 340
blob 39d Downloads/photo2.jpg 180
blob 36d Downloads/IMG_0042.JPG 610
blob 53d Downloads/setup.tmp 9
text 42d Downloads/.resume-at 'byte 4096'
text 78d 'My Documents/cover letter.txt' 'To the harbour master,' 'I would like to tend your gauges.'
blob 79d 'My Documents/resume.docx' 28

text 80d data/users.csv id,name,email,role 11,wren,wren@example.net,viewer 12,kofi,kofi@example.org,admin \
    13,ines,ines@example.com,editor 14,dov,dov@example.net,viewer
text 81d data/cities.tsv 'Cork	Ireland' 'Busan	Korea' 'Mombasa	Kenya' 'Recife	Brazil'
text 82d data/settings.json '{"units": "metres"}'
blob 83d data/store.db 13400
text 84d data/raw/blank.csv
text 85d data/raw/events.json '[{"surge": 0.4}]'
blob 86d data/raw/dump.sql 1700

text 11d docs/guide.md '# Reading the charts' 'The service draws one curve a day.' 'TODO explain neap tides'
text 54d docs/install.md '# Installing' 'Bolt the tube to the wall.' 'Choose a password for the modem.'
text 55d docs/CHANGELOG.md '# Releases' 'v1.1 smooths the waves out'
text 56d 'docs/Project Plan.md' '# Stages' 'Milestone A is one pier' 'Milestone B is the whole estuary'
blob 57d docs/manual.pdf 2900
blob 58d docs/images/logo.png 19
blob 59d docs/images/diagram.png 165

journal 15m logs/app.log 118
journal 250d logs/old/legacy.log 19
journal 470d logs/old/rotated.log 5
gzip -n logs/old/rotated.log
blob 49d logs/debug.log 640
text 5d logs/error.log 'ERROR float is stuck' 'WARN falling back to radar' 'ERROR radar is silent' \
    'Traceback (innermost last):' '  sample() at line 31' '  scale() at line 8' 'ValueError: negative depth' \
    'INFO restarting the sampler' 'ERROR modem hung up'
n=0
for visit in '7 / 200' '4 /tides 200' '7 /login 302' '9 /login 404' '7 /tides 500' '4 /map 404' \
    '7 /tides 200' '12 /login 200' '9 /tides 500' '7 / 200' '4 /login 404' '9 /map 200' '7 /tides 500'; do
    echo "192.0.2.${visit%% *} GET ${visit#* } t$((n += 1))"
done >logs/access.log
aged 24d logs/access.log
ln -s logs/app.log latest.log
aged 87d latest.log

text 51d scripts/build.sh '#!/bin/sh' 'echo "assembling"'
text 52d scripts/cleanup.sh '#!/bin/sh' 'echo "sweeping up"'
text 48d scripts/run_tests.sh '#!/bin/sh' 'exec pytest -q'
chmod 755 scripts/build.sh scripts/cleanup.sh
chmod 777 data/settings.json

text 47d src/__init__.py
text 46d src/main.py 'import os' 'import time' 'from utils import load_config, parse_args' '' \
    'def run():' '    # TODO sleep between samples' '    print(parse_args(os.sys.argv), time.time())'
text 45d src/main.py.bak 'import time' 'print("first sketch")'
text 44d src/utils.py 'import tomllib' 'def load_config(name):' '    return tomllib.loads(name)' \
    'def parse_args(words):' '    # FIXME quoted words are split' '    return list(words)'
text 43d src/models.py 'class Reading:' '    height = 0.0' 'class Station:' '    name = "pier"'
text 41d src/api/routes.py 'from utils import load_config' 'def heights():' '    # TODO limit the range' \
    '    return []'
text 22d src/api/auth.py 'import os' 'def allowed(password):' '    return password == os.environ["API_KEY"]'
text 40d src/web/app.js 'export function drawCurve(points) {' '  return points.map(Math.round);' '}'
text 38d src/web/client.js 'fetch("/tides");'
text 37d src/web/index.html '<h1>Tides at the north quay</h1>' '<label>Password <input></label>' \
    '<canvas id="curve"></canvas>' '<footer>Heights are in metres.</footer>'
text 35d src/web/style.css 'canvas { margin: auto; }' 'h1 { color: navy; }'
text 34d tests/test_main.py 'import pytest' 'def test_runs():' '    assert pytest'
text 33d tests/test_utils.py 'from utils import parse_args' 'def test_no_words():' '    assert not parse_args([])'

# by AUTHOR AGE GIT_ARGUMENT...
by() {
    author=$1
    when "$2"
    shift 2
    stamp=$(date -R -d "$moment")
    GIT_AUTHOR_DATE=$stamp GIT_COMMITTER_DATE=$stamp \
        git -c user.name="$author" -c user.email="$author@example.org" "$@"
}

# record AUTHOR AGE SUBJECT PATH...
record() {
    author=$1 age=$2 subject=$3
    shift 3
    git add -- "$@"
    by "$author" "$age" commit -qm "$subject"
}

git init -q -b main --template=
# The scene is copied, which gives each file a new inode. Git must not take that for a change.
git config core.checkStat minimal
git config core.trustCtime false
git config maintenance.auto false
git remote add origin https://git.example.org/tidegauge.git
record maintainer 260d 'Start the gauge' . ':!docs' ':!src/api' ':!tests' ':!todo.txt'
record contributor 140d 'Serve heights over HTTP' src/api
git tag v1.0
record maintainer 54d 'Explain the charts' docs
echo 'ATTEMPTS = 3' >>src/api/auth.py
record contributor 22d 'Limit login attempts' src/api
record maintainer 12d 'Cover the helpers' tests
git tag v1.1
git branch develop
git switch -qc feature/search
text 10d src/lookup.py 'PORTS = []'
record contributor 10d 'Look ports up by name' src/lookup.py
git switch -q main
echo 'Ask Kofi before moving the mast.' >>README.md
record maintainer 5d 'Mention the mast' README.md
git update-ref refs/remotes/origin/main HEAD
git branch -qu origin/main
echo 'smoothing: median' >>config.yaml
record contributor 8h 'Smooth the readings' config.yaml
echo '# try centimetres' >>src/models.py
by maintainer 2h stash -q
echo 'SPRING_RANGE = 4.2' >>src/utils.py
git add src/utils.py
echo 'VERBOSE = False' >>src/main.py
git gc -q

aged 40m src/main.py
aged 6h src/utils.py
aged 8h config.yaml
aged 5d README.md
aged 22d src/api/auth.py
aged 43d src/models.py
git update-index -q --refresh || true
aged 88d .git .git/* .git/*/* .git/*/*/* .git/*/*/*/* .git/*/*/*/*/* ./*/ ./*/*/
cd ../..
aged 88d ./*/ ./*/*/ ./*/*/*/
