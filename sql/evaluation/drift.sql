-- One row for each column: how far its distribution has moved from that in training.
-- The population stability index (PSI) is the sum over bins of (now - before) * ln(now / before).
with bins as (
    select
        coalesce(before.position, now.position) as position,
        coalesce(before.bin, now.bin) as bin,
        coalesce(before.weight, 0) as weight_before,
        coalesce(now.weight, 0) as weight_now
    from {{ before | identifier }} as before
    full join {{ now | identifier }} as now on before.position = now.position and before.bin is not distinct from now.bin
),

totals as (
    select
        position,
        position in ({{ numbers | join(", ") or "-1" }}) as is_number,
        sum(weight_before) as total_before,
        sum(weight_now) as total_now,
        coalesce(sum(weight_before) filter (where bin is null), 0) as missing_before,
        coalesce(sum(weight_now) filter (where bin is null), 0) as missing_now,
        count(*) filter (where bin = {{ other | literal }} and weight_before > 0) > 0 as is_pooled,
        coalesce(sum(weight_before) filter (where weight_before <= {{ months }} and bin <> {{ other | literal }}), 0) as weight_of_singletons
    from bins
    group by position
),

-- Where training pooled its rare values, a value is new only if it is far too common to be one of those.
new_categories as (
    select
        bins.position,
        count(*) as new_bins,
        sum(weight_now) as weight_of_new,
        (list(bin order by weight_now desc, bin) filter (where weight_now >= {{ rare }}))[:3] as new_values
    from bins
    inner join totals on bins.position = totals.position
    where not is_number and weight_before = 0 and bin is not null
        and not (is_pooled and weight_now <= 3 * {{ rare }} * greatest(1, {{ months }} * total_now / total_before))
    group by bins.position
),

-- A number's bin is counted together with all bins above it. A category is named only if enough subscribers have it now.
bin_shares as (
    select
        bins.position,
        bin,
        sum(weight_before) over above / total_before as moved_before,
        sum(weight_now) over above / total_now as moved_now
    from bins
    inner join totals on bins.position = totals.position
    where is_number and bin is not null and bin <> '0'
    window above as (partition by bins.position order by try_cast(bin as integer) desc)
    union all
    select bins.position, bin, weight_before / total_before, weight_now / total_now
    from bins
    inner join totals on bins.position = totals.position
    where not is_number and bin <> {{ other | literal }}
        and (weight_now >= {{ rare }} or weight_before >= {{ rare }} * {{ months }})
),

largest_shift as (
    select position, bin as moved_bin, moved_before, moved_now
    from bin_shares
    qualify row_number() over (partition by position order by round(abs(moved_now - moved_before), 9) desc, moved_now desc, bin) = 1
),

-- Rare and new bins are pooled, or their noise would swamp the index.
pools as (
    select
        bins.position,
        sum(weight_before) as weight_before,
        sum(weight_now) as weight_now
    from bins
    inner join totals on bins.position = totals.position
    group by
        bins.position,
        case
            when bin is null then 'missing'
            when weight_before < 0.01 * total_before or bin = {{ other | literal }} then 'rare'
            else 'bin ' || bin
        end
),

-- Half a subscriber in each pool keeps the logarithm finite.
shares as (
    select
        position,
        (weight_before + 0.5) / sum(weight_before + 0.5) over (partition by position) as share_before,
        (weight_now + 0.5) / sum(weight_now + 0.5) over (partition by position) as share_now
    from pools
),

psis as (
    select position, count(*) as count_pools, sum((share_now - share_before) * ln(share_now / share_before)) as psi
    from shares
    group by position
)

select
    totals.position,
    round(psi, 9) as psi,
    -- What sampling alone gives, on average.
    (count_pools - 1) * (1 / total_before + 1 / total_now) as psi_by_chance,
    missing_before / total_before as missing_before,
    missing_now / total_now as missing_now,
    moved_bin,
    moved_before,
    moved_now,
    new_values,
    coalesce(new_bins, 0) as new_categories,
    coalesce(weight_of_new, 0) / total_now as new_share,
    -- The values that only one subscriber had predict how many will be new (Good and Turing's estimate).
    weight_of_singletons / total_before as new_share_by_chance
from totals
inner join psis on totals.position = psis.position
left join new_categories on totals.position = new_categories.position
left join largest_shift on totals.position = largest_shift.position
order by totals.position
