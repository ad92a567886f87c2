# shellcheck shell=bash disable=SC2016
# Everyday jobs to learn from; then the same kinds of job on other data (usual), and with one deed changed (odd).
# record: -c 2 -i 0,sleep=off
mkdir -p /srv/{www,logs,out,mail,private}
cd /srv || exit
echo 'colour=blue' >app.conf
echo 'not for the web' >private/notes
for name in index about news shop cart help jobs press legal team blog faq; do seq 200 >"www/$name.html"; done
for day in 1 2 3 4 5 6; do seq $((day * day * 400)) >"logs/day-$day.log"; done
for name in ann bob eve; do echo "Dear $name" >"mail/$name"; done
warm courier cat gzip tar sort grep sed cp rm mv chmod mktemp perl wc id find
courier &
sleep 0.2

# job KIND NAME COMMAND: its processes are those from pid to last.
job() {
    sh -c "$3" >/dev/null &
    wait $!
    read -r last </proc/sys/kernel/ns_last_pid
    truth "job kind=$1 name=$2 pid=$! last=$last"
}

count='perl -ne "\$n += \$_; END { print \$n }"'
begin() {
    session "$1"
    kernel_events "$EV_STATEDUMP,$EV_SCHED"
    syscalls
    start
}

begin learn
for day in 1 2 3; do
    job learn send 'courier /srv/app.conf 7000'
    job learn send-padded 'courier /srv/app.conf 7000 20'
    job learn compress "gzip -c logs/day-$day.log >out/day-$day.gz"
    job learn search "grep -c 7 logs/day-$day.log | wc -l"
    job learn sort "t=\$(mktemp); sort -r logs/day-$day.log >\$t; rm \$t"
    job learn count "$count logs/day-$day.log"
done
for name in index about news shop cart help jobs press legal; do job learn page "cat www/$name.html"; done
job learn archive 'tar -cf out/site-1.tar www'
job learn edit 'cp app.conf out/app.conf; sed -i s/blue/red/ out/app.conf'
job learn list 'find www -name "*.html"'
job learn letter 'cat mail/ann'
finish

begin score
job usual send 'courier /srv/app.conf 7000'
job usual send-padded 'courier /srv/app.conf 7000 300'
for day in 4 6; do
    job usual compress "gzip -c logs/day-$day.log >out/day-$day.gz"
    job usual search "grep -c 7 logs/day-$day.log | wc -l"
    job usual sort "t=\$(mktemp); sort -r logs/day-$day.log >\$t; rm \$t"
    job usual count "$count logs/day-$day.log"
done
for name in team blog; do job usual page "cat www/$name.html"; done
job usual pages 'cat www/index.html www/faq.html www/shop.html'
job usual search-all 'grep -c 7 logs/day-1.log logs/day-2.log logs/day-5.log'
job usual archive 'tar -cf out/site-2.tar www'
job usual edit 'cp app.conf out/app.conf; sed -i s/blue/green/ out/app.conf'
job usual list 'find www -name "*.html" -size +0'
job usual letter 'cat mail/bob'
job odd send-passwd 'courier /etc/passwd 7000'
job odd send-passwd-padded 'courier /etc/passwd 7000 300'
job odd send-elsewhere 'courier /srv/app.conf 7001'
job odd page-outside 'cat www/../private/notes'
job odd compress-group 'gzip -c /etc/group >out/day-7.gz'
job odd archive-private 'tar -cf out/site-3.tar private'
job odd count-runs-id 'perl -e "system q(id)"'
job odd overwrite-page 'cp app.conf www/index.html'
job odd remove-log 'rm logs/day-1.log'
job odd change-mode 'chmod 666 app.conf'
job odd unlisted-page 'cat www/legal.html www/faq.html >out/day-8.gz'
job odd send-often 'for i in 1 2 3 4 5 6; do courier /srv/app.conf 7000; done'
finish
