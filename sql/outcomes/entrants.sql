-- One row: how many subscribers have a category in a later snapshot, and had another before.
select count(*) as entrants
from {{ snapshot.table | identifier }} as earlier
inner join {{ later.table | identifier }} as later using (id)
where later.{{ source }} is not distinct from {{ category | literal }}
    and earlier.{{ source }} is distinct from {{ category | literal }}
